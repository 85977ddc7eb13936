import base64
import json
import random
import re
import string
import sysconfig
import uuid
from pathlib import Path

import pytest

import redact
from ccsetup.agents.claude.driver import text_of
from ccsetup.agents.claude.model import Use
from ccsetup.engine.api import Event
from ccsetup.engine.secrets.detectors.token_formats import TOKEN_FORMATS
from ccsetup.engine.secrets.masking import mask
from support import bash, noise, secret, untagged

PLACEHOLDER = "[REDACTED:github-token]"
HEX, UPPER = string.digits + "abcdef", string.ascii_uppercase + string.digits


def encoded(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def private_key(line_end="\n"):
    marker = "-----{} RSA PRIVATE " + "KEY-----"
    body = [noise(64, seed=n) for n in range(5)]
    return line_end.join([marker.format("BEGIN"), *body, noise(20), marker.format("END")])


# Each provider's start and the length and alphabet of the rest, as the provider issues them.
TOKENS = {
    "aws-access-key": ("AKIA", 16, UPPER),
    "github-token": ("github_pat_", 82),
    "gitlab-token": ("glpat-", 20),
    "anthropic-key": ("sk-ant-api03-", 95),
    "openai-key": ("sk-proj-", 156),
    "openrouter-key": ("sk-or-v1-", 64, HEX),
    "google-api-key": ("AIza", 35),
    "google-oauth-secret": ("GOCSPX-", 28),
    "slack-token": ("xoxb-1234567890-1234567890-", 24),
    "stripe-key": ("sk_live_", 24),
    "stripe-webhook-secret": ("whsec_", 32),
    "square-token": ("sq0atp-", 22),
    "shopify-token": ("shpat_", 32, HEX),
    "sendgrid-key": (f"SG.{noise(22)}.", 43),
    "twilio-key": ("SK", 32, HEX),
    "npm-token": ("npm_", 36),
    "pypi-token": ("pypi-AgEIcHlwaS5vcmc", 70),
    "rubygems-key": ("rubygems_", 48, HEX),
    "docker-token": ("dckr_pat_", 27),
    "huggingface-token": ("hf_", 34),
    "groq-key": ("gsk_", 52),
    "digitalocean-token": ("dop_v1_", 64, HEX),
    "databricks-token": ("dapi", 32, HEX),
    "vault-token": ("hvs.", 90),
    "pulumi-token": ("pul-", 40, HEX),
    "doppler-token": ("dp.pt.", 43),
    "atlassian-token": ("ATATT3", 186),
    "linear-key": ("lin_api_", 40),
    "notion-token": ("ntn_", 46),
    "grafana-token": ("glsa_", 41),
    "new-relic-key": ("NRAK-", 27, UPPER),
    "telegram-token": ("123456789:AA", 33),
    "jwt": (f"{encoded(json.dumps({'alg': 'HS256'}))}.{encoded(json.dumps({'sub': 'a'}))}.", 43),
}
FRAMES = ["{}", "key is {}.", '{{"a": "{}"}}', "a\\n{}\\n", "x={}&y=1", "\x1b[1m{}\x1b[0m", "é({})"]


@pytest.mark.parametrize("kind", TOKENS)
def test_no_planted_token_survives(kind):
    start, *rest = TOKENS[kind]
    for seed, frame in enumerate(FRAMES * 3):
        body = noise(*rest, seed=seed)
        masked = mask(f"before\n{frame.format(start + body)}\nafter")
        assert f"[REDACTED:{kind}]" in masked, frame
        assert body[-10:] not in masked
        assert mask(masked) == masked


@pytest.mark.parametrize(
    "frame",
    [
        "AWS_SECRET_ACCESS_KEY={}",
        "export DB_PASSWORD='{}'",
        '  "clientSecret": "{}",',
        '{{\\"api_key\\": \\"{}\\"}}',
        "  password: {}",
        "aws_secret_access_key = {}\r",
        "<password>{}</password>",
        "Authorization: Bearer {}",
        "postgres://app:{}@localhost:5432/db",
        "Server=db;User Id=app;Password={};Encrypt=true",
        "curl -u app:{} localhost",
        "deploy --token {} --now",
        "config/.env:3:API_TOKEN={}",
    ],
)
def test_only_the_value_is_masked(frame):
    for seed in range(40):
        masked = mask(frame.format(noise(32, seed=seed)))
        assert re.sub(r"\[REDACTED:[a-z-]+\]", "VALUE", masked) == frame.format("VALUE"), seed


def test_basic_credentials():
    value = base64.b64encode(b"app:" + noise(8).encode()).decode()
    assert (
        mask(f"Authorization: Basic {value}") == "Authorization: Basic [REDACTED:basic-credentials]"
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n", "\n+", "\nkey.pem:12:"])
def test_private_keys_whole_and_cut(line_end):
    key = private_key(line_end)
    for part in (key, key[:200], key[100:]):
        masked = mask(f"before\n{part}\n\n")
        assert "[REDACTED:private-key]" in masked
        assert not re.search(r"[A-Za-z0-9]{40}", masked)
        assert masked.count("\n") == part.count("\n") + 3


@pytest.mark.parametrize(
    "text",
    [
        "api_key=settings.api_key",
        "token: ${{ secrets.TOKEN }}",
        'password = os.environ["DB_PASSWORD"]',
        "PASSWORD=$DB_PASSWORD",
        "API_KEY=your-api-key-here",
        "const token = await getToken(user);",
        "password: Optional[str] = None",
        "postgres://app:${PASSWORD}@localhost/db",
        "--- PASS: TestParse2023x (0.00s)",
        f"commit {noise(40, HEX)}",
        f"id: {uuid.UUID(int=2**127 + 12345)}",
        f'"integrity": "sha512-{noise(86)}==",',
        '"js-tokens": "^4.0.0",',
        f'checksum = "{noise(64, HEX)}"',
        f"cache_key: {noise(32, HEX)}",
        "max_tokens: 100000000",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


def test_the_standard_library_is_left_alone():
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    texts = {path.name: path.read_text(errors="replace") for path in modules}
    assert len(texts) > 100
    assert [name for name, text in texts.items() if mask(text) != text] == []


def test_patterns_add_and_allow_exempts():
    text = f"acme-123 pin 4711 {secret(1)} {secret(2)}"
    masked = mask(text, [r"acme-\d+", r"pin (?P<secret>\d+)"], [secret(1)])
    assert masked == f"[REDACTED:custom] pin [REDACTED:custom] {secret(1)} {PLACEHOLDER}"


def test_near_misses_do_not_backtrack():
    """At this size, quadratic time would never finish."""
    starts = [start for _, listed, _ in TOKEN_FORMATS for start in listed.split()[:1]]
    starts += [
        "password=",
        'key="',
        "://a:",
        "eyJ",
        "bearer ",
        "curl ",
        private_key()[:32],
        "\x1b[",
    ]
    text = "\n".join(start * (40_000 // len(start)) for start in starts)
    assert mask(f"{text}\n{secret()}").endswith(PLACEHOLDER)


def random_value(chance, depth, leaf):
    kind = chance.randrange(5 if depth else 3)
    if kind < 3:
        return [leaf, 7, "plain"][kind]
    items = [random_value(chance, depth - 1, leaf) for _ in range(3)]
    return items if kind == 3 else dict(zip("abc", items, strict=True))


def test_any_shape_is_kept():
    for seed in range(100):
        given, wanted = (
            [leaf, random_value(random.Random(seed), 3, leaf)] for leaf in (secret(), PLACEHOLDER)
        )
        payload = {"hook_event_name": "PostToolUse", "tool_name": "mcp__a__b"}
        masked = redact.post_tool_use(Event({**payload, "tool_response": given})).value
        assert untagged(repr(masked)) == repr(wanted)


@pytest.mark.parametrize(
    ("tool", "response"),
    [
        ("PowerShell", lambda text: {"stdout": "", "stderr": text}),
        ("WebFetch", lambda text: {"result": text, "code": 200}),
        ("mcp__vault__read", lambda text: [{"type": "text", "text": text}]),
    ],
)
def test_other_tools(installed, tool, response):
    done = installed.fire("PostToolUse", tool_name=tool, tool_response=response(secret()))
    assert json.loads(untagged(done.out))["hookSpecificOutput"]["updatedToolOutput"] == response(
        PLACEHOLDER
    )


def test_claude_sees_no_secret_and_cannot_write_the_placeholder(installed, home):
    path = str(installed.write("config.txt", f"name=a\nGH={secret()}\n"))
    turn = installed.claude().run(
        bash("cat config.txt"),
        Use("Read", {"file_path": path}),
        Use("Grep", {"pattern": "GH", "output_mode": "content"}),
        Use("Write", {"file_path": path, "content": f"name=b\nGH={PLACEHOLDER}\n"}),
        Use("Edit", {"file_path": path, "old_string": "name=a", "new_string": "name=b"}),
    )
    assert all(f"GH={PLACEHOLDER}" in untagged(result) for result in turn.results[:3])
    assert "would lose the real value" in turn.results[3]
    assert secret() not in json.dumps(turn.requests)
    assert installed.read("config.txt") == f"name=b\nGH={secret()}\n"


def test_with_squeeze_off_claude_codes_preview_and_saved_file_are_read_masked(repo):
    repo.new("redact").write("big.txt", f"{secret()}\n" + "a line\n" * 6000 + secret())

    def read_the_end(request):
        path = re.search(r"/\S+/tool-results/\S+\.txt", text_of(request["messages"]))[0]
        return Use("Read", {"file_path": path, "offset": 6000})

    turn = repo.claude().run(bash("grep . big.txt"), read_the_end)
    assert [PLACEHOLDER in untagged(result) for result in turn.results] == [True, True]
    assert secret() not in turn.seen


def test_no_secret_reaches_the_log_or_state(installed, home):
    installed.before_bash(f"git push --force https://a:{noise(20)}@localhost/a {secret()}")
    installed.after_bash(f"{secret()}\n" + "a line\n" * 2000)
    installed.fire("Stop", last_assistant_message=secret())
    stored = "".join(path.read_text() for path in home.rglob("*") if path.is_file())
    assert untagged(stored).count(PLACEHOLDER) >= 3
    assert secret() not in stored
    assert noise(20) not in stored


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("echo 'GH={}' > .env", True),
        ("cat >> .env <<EOF\nGH={}\nEOF", True),
        ("printf %s '{}' | tee .env", True),
        ("sed -i 's/old/{}/' .env", True),
        ("python -c \"open('a', 'w').write('{}')\"", True),
        ("sh -c 'echo \"{}\" > a'", True),
        ("grep -rF '{}' . > found.txt", False),
        ("git log -S '{}'", False),
        ("echo '{}' 2>/dev/null", False),
    ],
)
def test_a_shell_write_of_a_placeholder_is_denied(command, denied):
    given = {"tool_name": "Bash", "tool_input": {"command": command.format(PLACEHOLDER)}}
    assert bool(redact.pre_tool_use(Event({"hook_event_name": "PreToolUse", **given}))) is denied
