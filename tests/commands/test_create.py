import json
import os
import re

import pytest

from ccsetup.agents.claude import host, payloads
from ccsetup.base import files
from ccsetup.commands import create
from ccsetup.repo import shell_scaffolds
from ccsetup.repo.target import CUSTOM, ORG_HOOKS
from support import (
    CHECKOUT,
    CLAUDE,
    HOOK_CATALOG,
    Folder,
    bash,
    needs,
    release_untried,
    secret,
    untagged,
)

SH = ("--language", "sh")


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
        ("mine", "TaskCreated", "--language sh"),
        ("there", "Stop", "already a hook"),
    ],
)
def test_create_refuses(installed, name, event, message):
    installed.write(f"{CUSTOM}there.py", "# Mine.\n")
    assert message in installed.refuses("create", name, "--event", event)


def test_it_gets_the_channel_the_stop_guard_redaction_and_logging(repo):
    installed = repo.new("redact")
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


def write_shell_starters(repo):
    """Without `create`, which would render the template for each."""
    for event in host.EVENTS:
        name = f"on-{event.lower()}"
        starter = create.shell_files(name, event, shell_scaffolds.description(name, event))
        files.write_folder(repo / CUSTOM, starter)


def test_every_shell_starter_is_wired_and_passes_its_samples(repo):
    write_shell_starters(repo)
    repo.new("")
    assert repo.wired_events == sorted(host.EVENTS)
    # One for each kind of answer. The next test runs the others' scripts directly.
    tried = {"PostToolUse", "Stop", "TaskCreated", "WorktreeCreate"}
    repo.tune({f"on-{event.lower()}": {"enabled": event in tried} for event in host.EVENTS})
    tested = repo.run("test", "--json").json
    assert len({each["hook"] for each in tested["results"]}) == len(tried)
    repo.run("doctor")


def test_every_shell_starter_speaks_only_on_its_cue(repo):
    write_shell_starters(repo)
    for event in set(host.EVENTS) - {"WorktreeCreate"}:
        for sample in shell_scaffolds.samples(event)["samples"]:
            sent = json.dumps(payloads.complete(event, sample["payload"])).encode()
            said = repo.spawn(repo / CUSTOM / f"on-{event.lower()}.sh", stdin=sent).out
            assert bool(said) == bool(sample["expect"]), event
            assert all(text in said for text in sample["expect"].values()), event


@needs("shellcheck")
def test_every_shell_starter_passes_shellcheck(repo):
    write_shell_starters(repo)
    assert repo.spawn("shellcheck", *(repo / CUSTOM).glob("*.sh")).said == ""


def test_the_documented_command_hook_is_tested_synced_and_switched_off(repo, home):
    page = (CHECKOUT / "docs/custom-hooks.md").read_text()
    examples = dict(re.findall(r"(?ms)^```(bash|jsonc)\n(.*?)^```", page))
    repo.new("").run("create", "no-sudo", "--event", "PreToolUse", *SH)
    results = repo.run("test", "--json", "--claude", CLAUDE).json["results"]
    assert [each["model_sees"] for each in results if each["live"]] == [False, True]

    repo.write(f"{CUSTOM}no-sudo.sh", examples["bash"])
    repo.write(f"{CUSTOM}no-sudo.hook.json", examples["jsonc"])
    repo.run("status", "--check", "--offline")
    assert "needs sudo" in repo.before_bash("sudo true").specific["permissionDecisionReason"]

    repo.run("sync")
    running = home / CUSTOM / "no-sudo.sh"
    running.chmod(0o644)
    assert "no-sudo.sh" in repo.run("sync", "--check", status=1).out
    repo.run("sync")
    assert os.access(running, os.X_OK)

    repo.run("config", "set", "no-sudo.enabled", "false")
    assert re.search("no-sudo +off", repo.run("list").out)
    assert repo.before_bash("sudo true").out == ""


def test_sync_warns_of_a_command_that_needs_its_project(repo):
    described = {"event": "Stop", "command": '"$CLAUDE_PROJECT_DIR/check.sh"'}
    repo.new("").write(f"{CUSTOM}check.hook.json", described)
    (advice,) = re.findall(r"`ccsetup (config[^`]*)`", repo.run("sync").out)
    repo.run(*advice.split())
    assert repo.run("config", "get", "check.enabled", "--user").out == "false\n"
    repo.run("sync", "--check")


def test_a_command_with_no_samples_runs_only_under_all(repo, tmp_path):
    mark = tmp_path / "ran"
    described = {"event": "Notification", "matcher": "auth_success", "command": f"touch '{mark}'"}
    repo.write(f"{CUSTOM}bell.hook.json", described)
    assert "These have no samples, and were not run: bell" in repo.new("").run("test").out
    assert not mark.exists()
    repo.run("test", "--all")
    assert mark.exists()


@pytest.mark.parametrize(
    ("described", "message"),
    [
        ({"event": "Stpo", "command": "true"}, "did you mean Stop?"),
        ({"event": "Stop", "if": "Bash(ls)", "command": "true"}, "never runs on Stop"),
        ({"event": "Stop", "command": 'sh "$CCSETUP_HOOK_DIR"/gone.sh'}, "no gone.sh beside it"),
        ({"event": "Stop", "command": '"$CCSETUP_HOOK_DIR/_plain.sh" a'}, "not executable"),
    ],
)
def test_a_bad_description_is_reported(repo, described, message):
    repo.new("").write(f"{CUSTOM}mine.hook.json", described)
    repo.write(f"{CUSTOM}_plain.sh", "#!/bin/sh\n")
    for words in (["status", "--check", "--offline"], ["test"], ["doctor"]):
        assert message in repo.run(*words, "--json", status=1).out


def test_doctor_examines_and_repairs_a_described_command(repo):
    repo.write("scripts/check.sh", "#!/bin/sh\n").chmod(0o755)
    repo.write(f"{CUSTOM}check.hook.json", {"event": "Stop", "command": "scripts/check.sh"})
    assert "relative-path" in repo.commit().run("doctor", status=1).out
    repo.run("doctor", "--fix")
    assert "$CLAUDE_PROJECT_DIR" in repo.read(f"{CUSTOM}check.hook.json")


def test_a_script_that_no_hook_starts_is_reported(repo):
    repo.new("").run("create", "note", "--event", "SessionStart", *SH)
    repo.write(f"{CUSTOM}stray.sh", "#!/bin/sh\n")
    assert "stray.sh never runs" in repo.run("status", "--check", "--offline").out
    assert "stray.sh never runs" in repo.run("test").out
    assert "stray.sh never runs" in repo.run("doctor", status=1).out


def test_an_organisations_command_hook_arrives_executable(repo, tmp_path):
    Folder(tmp_path).run("org", "init", "org", "--template", repo.template.root)
    org = Folder(tmp_path / "org")
    org.write("standard.toml", 'name = "Platform"\n[hooks]\nrequired = ["note"]\n')
    described = {"event": "UserPromptExpansion", "command": '"$CCSETUP_HOOK_DIR/note.sh"'}
    org.write("hooks/note.hook.json", described)
    script = org.write("hooks/note.sh", "#!/bin/sh\r\necho Deploys go through the pipeline.\r\n")
    assert "note.sh is not executable" in org.refuses("org", "release", "1.0")
    script.chmod(0o755)
    org.write("hooks/stray.sh", "#!/bin/sh\n")
    assert "stray.sh never runs" in release_untried(org, "1.0").out

    repo.copier("copy", org.root, ".")
    assert "pipeline" in repo.fire("UserPromptExpansion").out
    assert "Platform's standard" in repo.refuses("config", "set", "note.enabled", "false")
    (repo / ORG_HOOKS / "note.sh").chmod(0o644)
    (repo / ORG_HOOKS / "note.hook.json").unlink()
    drift = repo.run("status", "--json").json
    assert drift["broken"] == [f"{ORG_HOOKS}note.sh is not executable"]
    assert drift["breaches"] == ["note, which Platform requires, is not installed"]
    repo.run("restore")
    repo.run("status", "--check")
