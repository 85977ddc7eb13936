import pytest

from ccsetup.repo.target import CUSTOM
from support import HOOK_CATALOG, bash, secret, untagged


def test_every_starter_is_wired_lints_and_passes_its_samples(repo):
    repo.new("guard")
    for event in HOOK_CATALOG["timeouts"]:
        repo.run("create", f"on-{event.lower()}", "--event", event)
    assert repo.wired_events == sorted(HOOK_CATALOG["timeouts"])
    results = repo.commit().run("test", "--json").json["results"]
    starters = [each for each in results if each["hook"] != "guard"]
    assert len(starters) == 2 * len(HOOK_CATALOG["timeouts"])
    assert repo.git("status", "--porcelain") == ""
    repo.run("status", "--check")
    repo.spawn("ruff", "check", "--no-cache", ".")


@pytest.mark.parametrize(
    ("name", "event", "message"),
    [
        ("../up", "Stop", "small letters"),
        ("guard", "Stop", "is taken"),
        ("mine", "PreTooluse", "did you mean PreToolUse?"),
        ("there", "Stop", "already a hook"),
    ],
)
def test_create_refuses(installed, name, event, message):
    installed.write(f"{CUSTOM}there.py", "# Mine.\n")
    assert message in installed.refuses("create", name, "--event", event)


def test_it_gets_the_channel_the_stop_guard_redaction_and_logging(installed):
    installed.write("key.txt", secret())
    installed.write(f"{CUSTOM}_shared.py", "def key():\n    return open('key.txt').read()\n")
    script = """from _shared import key
from runtime import add_context, replace_output

def post_tool_use(event):
    return replace_output(f"{event.options['label']}: {event.output}")

def stop(event):
    return add_context(f"Always speaks of {key()}")
"""
    installed.write(f"{CUSTOM}mine.py", script)
    installed.run("config", "set", "mine.label", "Seen")
    assert "PostToolUse" in installed.run("status", "--check", status=1).out
    installed.run("restore")
    turn = installed.claude().run(bash("cat key.txt"))
    assert list(map(untagged, turn.results)) == ["Seen: [REDACTED:github-token]"]
    assert untagged(turn.seen).count("Always speaks of [REDACTED:github-token]") == 1
    assert len(turn.requests) == 3
    assert "Always speaks" in installed.run("logs", "--hook", "mine").out
