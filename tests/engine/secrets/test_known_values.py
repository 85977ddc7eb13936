import json
import os
from urllib.parse import quote, quote_plus

import pytest

from ccsetup.agents.claude.model import Use
from ccsetup.engine.api import Event
from ccsetup.engine.secrets import dotenv
from support import Folder, bash, noise, posix_only, untagged

MASK = "[REDACTED:known-secret]"
VALUE = noise(24, seed=7)
AWKWARD = f'{noise(6)} "é/&\\😀+{noise(6, seed=1)}'


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.root))
    repo.write(".gitignore", ".env*\n!.env.example\n")
    return repo


def masked(folder, text):
    return untagged(Event({"hook_event_name": "PostToolUse", "cwd": str(folder.root)}).mask(text))


@pytest.mark.parametrize(
    ("name", "is_secret"),
    [
        *((name, True) for name in ("STRIPE_API_KEY", "PGPASSWORD", "db_pass", "GH_TOKEN_2")),
        *((name, True) for name in ("API_KEY_STAGING", "OPENAI_KEY_WORK", "DB_PW", "ADMIN_JWT")),
        *((name, False) for name in ("GITHUB_SHA", "GPG_KEY", "PUBLIC_KEY", "SECRET_NAME")),
    ],
)
def test_the_environment_counts_by_name(project, monkeypatch, name, is_secret):
    monkeypatch.setenv(name, VALUE)
    assert masked(project, f"probe={VALUE}.") == f"probe={MASK if is_secret else VALUE}."


@pytest.mark.parametrize(
    "spell",
    [
        str,
        quote,
        quote_plus,
        lambda text: json.dumps(text)[1:-1],
        lambda text: json.dumps(text, ensure_ascii=False)[1:-1].replace("/", "\\/"),
        lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
    ],
)
def test_a_value_is_found_however_it_is_spelled(project, monkeypatch, spell):
    monkeypatch.setenv("DB_PASSWORD", AWKWARD)
    assert masked(project, f"saw {spell(AWKWARD)} here") == f"saw {MASK} here"


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_dotenv_syntax(start, line_end):
    lines = ["A=a#1 # note", "# B=no", "export C = 'c # \\n'", 'D="d\\n\\"', 'E=e" # x', "\tF= # x"]
    found = dict(dotenv.parse(start + line_end.join(lines)))
    assert found == {"A": "a#1", "C": "c # \\n", "D": 'd\n"\nE=e', "F": ""}


@pytest.mark.parametrize("name", [".env", ".env.local", "api/.env", "apps/web/.env.staging"])
def test_ignored_files_count_whatever_the_variables_name(project, name):
    project.write(name, f"UPSTREAM={VALUE}\nDB=postgres://app:tr0ub%40dor3@db/app\n")
    assert masked(project, f"{VALUE} tr0ub@dor3 tr0ub%40dor3") == f"{MASK} {MASK} {MASK}"


@pytest.mark.parametrize(
    "line",
    [
        "# API_KEY={}",
        "# A='open\nAPI_KEY={}\n# B='",
        'AUTH_TOKEN="Bearer {}"',
        "API_KEYS=first,{}",
        "export API_KEY={};",
        'declare -x API_KEY="{}"',
        "readonly API_KEY={}",
        "# declare -x API_KEY={}",
        "API_KEY=${{OTHER:-{}}}",
        "FEED=https://example.com/feed?page=1&access_token={}",
        'DB="Server=db;User Id=app;Password={};"',
        "CHAT_WEBHOOK_URL=https://example.com/hooks/{}",
    ],
)
def test_a_secret_inside_a_value_or_a_comment(project, line):
    project.write(".env", line.format(VALUE))
    assert masked(project, f"saw {VALUE} here") == f"saw {MASK} here"


def test_a_worktree_has_its_own_values_and_the_projects(project, tmp_path):
    project.commit().git("worktree", "add", "--quiet", tmp_path / "tree")
    project.write(".env", f"A_KEY={VALUE}")
    Folder(tmp_path / "tree").write("a/b/c/.env", f"A_KEY={noise(20)}")
    assert masked(Folder(tmp_path / "tree/a/b/c"), f"{VALUE} {noise(20)}") == f"{MASK} {MASK}"


def test_a_value_of_several_lines_is_masked_whole_or_by_line(project):
    project.write(".env", f'SIGNING_KEY="{VALUE}\n{noise(30)}"\n')
    assert masked(project, f"{VALUE}\n{noise(30)}\n3:{VALUE}") == f"{MASK}\n\n3:{MASK}"


@pytest.mark.parametrize(
    "line",
    [
        "DB_PASSWORD=postgres",
        "API_KEY=a1b2c3",
        "USE_AUTH=disabled",
        "JWT_SECRET=dev-secret",
        "API_KEY=your-api-key-here-123",
        "API_TOKEN=${OTHER_TOKEN}",
        "GOOGLE_CREDENTIALS=/etc/app/key-2024.json",
        "TOKEN_URL=https://localhost:8443/oauth2/token",
        "TOKEN_TTL=31536000",
        "TOKEN_EXPIRY=30minutes",
        "SECRETS_PREFIX=shop/production",
        "PARTITION_KEY_FIELD=customer_account_number_2",
        "TOKEN_URL=https://login.example.com/3f2b8c1e-9a47-4d6b-b5e0-71c8d2a94f36/token",
        f"SSH_KEY=/home/me/{VALUE}",
        "DB=postgres://postgres:postgres@localhost:5432/app",
        "LLM=claude-sonnet-4-5-20250929",
        "CACHE=redis-12345.c1.eu-west-1.localhost",
        f"NEXT_PUBLIC_MAPS={VALUE}",
    ],
)
def test_ordinary_values_stay(project, line):
    project.write(".env", line)
    text = f"saw {line.partition('=')[2].rpartition('@')[2]} and postgres"
    assert masked(project, text) == text


def test_what_is_committed_is_no_secret(project):
    project.write(".env.example", f"A_KEY={VALUE}\n")
    project.write("test.env", f"A_KEY={noise(20)}\n")
    project.commit()
    for name in (".env", ".env.example"):
        project.write(name, f"A_KEY={VALUE}\nB_KEY={noise(22, seed=3)}\n")
    text = f"{VALUE} {noise(20)} "
    assert masked(project, text + noise(22, seed=3)) == text + MASK


@posix_only
def test_a_pipe_or_folder_named_env_is_passed_over(project):
    os.mkfifo(project / ".env")
    project.write("api/.env/bin/python", "")
    assert masked(project, VALUE) == VALUE


def test_a_locked_or_huge_file_costs_no_output(project):
    project.write(".env", f"A_KEY={VALUE}\n" + 'B="' + "a \\" * 500_000)
    project.write(".env.local", b"\xff\xfe\0=\0").chmod(0)
    assert masked(project, f"{VALUE} a") == f"{MASK} a"


def test_a_replay_knows_no_value(monkeypatch):
    monkeypatch.setenv("A_TOKEN", VALUE)
    event = Event({"hook_event_name": "PostToolUse"})
    event.is_replay = True
    assert event.mask(VALUE) == VALUE


def test_git_is_asked_only_when_a_secret_appears(project, tmp_path):
    git = Folder(tmp_path).write("bin/git", f"#!/bin/sh\ntouch {tmp_path}/asked\n")
    git.chmod(0o755)
    env = {"PATH": f"{git.parent}{os.pathsep}{os.environ['PATH']}"}
    project.new("redact").write(".env", f"A_KEY={VALUE}\nMODE=development\n")
    project.after_bash("development", env=env)
    assert not (tmp_path / "asked").exists()
    project.after_bash(VALUE, env=env)
    assert (tmp_path / "asked").exists()


def test_claude_sees_no_known_value_and_none_is_stored(project, home):
    in_file = f"{noise(12, seed=4)}!{noise(8, seed=5)}"
    project.new("redact").write(".env", f"export DB_PASS='{in_file}'\n")
    turn = project.claude(STRIPE_API_KEY=VALUE).run(
        bash("echo probe=$STRIPE_API_KEY"),
        bash("echo probe=$STRIPE_API_KEY; cat notes.txt; exit 3"),
        Use("Read", {"file_path": str(project.write("notes.txt", f"try {in_file}\n"))}),
    )
    assert [untagged(result).count(MASK) for result in turn.results] == [1, 2, 1]
    ours = [*(home / ".local").rglob("*"), *(project / ".claude").rglob("*")]
    kept = b"".join(path.read_bytes() for path in ours if path.is_file())
    for part in (VALUE, in_file[:12]):
        assert part not in json.dumps(turn.requests)
        assert part.encode() not in kept


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-16-le", "utf-32"])
def test_wide_text_that_was_printed_as_bytes(project, encoding):
    printed = f"password = {VALUE}\r\nnamé = a\r\n".encode(encoding).decode(errors="replace")
    assert VALUE[:8] not in masked(project, printed).replace("\0", "")
    assert masked(project, "a\0b\0c\0d\0e\0") == "a\0b\0c\0d\0e\0"


def test_a_file_in_utf_16_and_one_that_git_does_not_ignore_yet(project):
    project.write(".gitignore", "")
    project.write(".env.local", f"UPSTREAM={VALUE}\r\n".encode("utf-16"))
    assert masked(project, VALUE) == MASK


@pytest.mark.parametrize("other_folders", [0, 60])
def test_a_file_at_any_depth(project, other_folders):
    for number in range(other_folders):
        project.write(f"src/{number}/a.py", "")
    project.write("src/zz/api/v2/.env", f"UPSTREAM={VALUE}\n")
    assert [masked(project, VALUE) for _ in range(2)] == [MASK, MASK]


def test_a_value_is_still_known_when_its_file_has_lost_it(project, home):
    project.write(".env", f"A_KEY={VALUE}\nB_PASSWORD='{AWKWARD}'\nMODE=development\n")
    assert masked(project, "nothing") == "nothing"
    project.write(".env", f"B_PASSWORD='{AWKWARD}'\n")
    assert masked(project, f"x{VALUE}y") == f"x{MASK}y"
    (project / ".env").unlink()
    text = f"{VALUE} {json.dumps(AWKWARD)} development"
    assert [masked(project, text) for _ in range(2)] == [f'{MASK} "{MASK}" development'] * 2
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert VALUE[:8].encode() not in kept


def test_claude_gets_no_value_by_an_encoding_a_saved_output_or_a_removal(project, home):
    project.new("redact").write(".env", f"A_KEY={VALUE}\n")
    project.write("run.log", f"used {VALUE}\n")
    encodings = ("od -c .env", "base64 < .env", "cat run.log | base64 -w 0; exit 3")
    steps = [*encodings, "od -c .gitignore", "seq 20000; cat run.log", "cat run.log; rm .env"]
    turn = project.claude().run(*map(bash, [*steps, "cat run.log"]))
    assert ["withheld" in result for result in turn.results] == [True] * 3 + [False] * 4
    assert VALUE not in json.dumps(turn.requests)
    (saved,) = home.glob(".claude/projects/*/*/tool-results/*")
    assert untagged(saved.read_text()).endswith(f"\n20000\nused {MASK}\n")
