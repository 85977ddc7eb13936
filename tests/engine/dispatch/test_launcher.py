"""The wired command starts everywhere, and never blocks when it cannot."""

import json
import os
import shutil
import sys

import pytest

from ccsetup.engine.config.wiring import handlers
from ccsetup.repo.target import SCRIPTS, SETTINGS
from support import CHECKOUT, DESTRUCTIVE, Repository, bash, needs, secret, untagged

ODD_NAME = 'it\'s a "café" $HOME `x` [1]'


def is_denied(done):
    return done.specific["permissionDecision"] == "deny"


def path_with(folder, **programs):
    """A PATH of these scripts and the few tools that the launcher uses."""
    folder.mkdir()
    for tool in ("sh", "mkdir", "mv", "rm", "head", "sed", "date"):
        (folder / tool).symlink_to(shutil.which(tool))
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {"PATH": str(folder)}


def test_an_odd_path_and_cd_in_claude_code(tmp_path, stock):
    repo = Repository(tmp_path / ODD_NAME, stock).init().new("all")
    repo.write("sub/key.txt", secret())
    turn = repo.claude().run(bash("cd sub"), bash(DESTRUCTIVE), bash("cat key.txt; false"))
    assert "git-history" in turn.results[1]
    assert "[REDACTED:github-token]" in untagged(turn.results[2])


@pytest.mark.parametrize("shell", ["sh", "bash", pytest.param("zsh", marks=needs("zsh"))])
def test_the_wiring_in_each_shell(installed, shell):
    command = installed.settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash"}
    data = json.dumps({**payload, "tool_input": {"command": DESTRUCTIVE}}).encode()
    env = {"CLAUDE_PROJECT_DIR": str(installed.root)}
    assert is_denied(installed.spawn(shell, "-c", command, env=env, stdin=data))
    os.remove(installed / SCRIPTS / "run")
    assert installed.spawn(shell, "-c", command, env=env).out == ""


def test_each_handler_is_short_and_a_slow_one_says_what_it_does(installed):
    for handler in handlers(installed.settings):
        assert len(handler.fields["command"]) <= 100
        assert handler.fields["timeout"] <= 30 or "ccsetup" in handler.fields["statusMessage"]


def test_no_wiring_holds_the_suffix_that_windows_rewrites(installed, home):
    installed.new("guard", "--user")
    for path in (installed / SETTINGS, home / SETTINGS):
        assert "hooks/ccsetup/run" in path.read_text()
        assert ".sh" not in path.read_text()


def test_a_clone_with_autocrlf(installed, tmp_path):
    installed.commit().git("clone", "--config", "core.autocrlf=true", ".", tmp_path / "clone")
    clone = Repository(tmp_path / "clone", installed.template)
    assert "\r\n" in clone.read(SETTINGS)
    assert is_denied(clone.before_bash(DESTRUCTIVE))
    clone.run("status", "--check")


def test_it_passes_over_a_stub_and_pays_for_a_shim_once(installed, tmp_path):
    calls = tmp_path / "calls"
    shim = f'echo "$1" >>"{calls}"; shift; exec "{sys.executable}" "$@"'
    env = path_with(tmp_path / "bin", python3="exit 49", python="exit 1", py=shim)
    assert all(is_denied(installed.before_bash(DESTRUCTIVE, env=env)) for _ in range(3))
    assert calls.read_text() == "-3\n"


def test_a_remembered_python_that_is_gone_is_replaced(installed, home):
    installed.before_bash("ls")
    (home / ".local/state/ccsetup/ccsetup-data/python").write_text("/no/such/python\n")
    assert is_denied(installed.before_bash(DESTRUCTIVE))


def test_a_wrong_choice_of_python_is_passed_over_or_named(installed, tmp_path):
    assert is_denied(installed.before_bash(DESTRUCTIVE, env={"CCSETUP_PYTHON": str(tmp_path)}))
    reply = installed.before_bash("ls", env={"CCSETUP_PYTHON": shutil.which("false")}).json
    assert "CCSETUP_PYTHON" in reply["systemMessage"]


def test_with_no_python_the_person_is_told_once(installed, tmp_path):
    env = path_with(tmp_path / "bin")
    reply = installed.before_bash("ls", env=env).json
    assert "no Python 3.9" in reply["systemMessage"]
    assert (reply["type"], reply["message"]) == ("progress", reply["systemMessage"])
    assert installed.before_bash("ls", env=env).out == ""
    assert installed.before_bash("ls", env=env, session_id="two").out
    assert "no Python 3.9" in installed.run("logs", "--failures").out


@pytest.mark.parametrize("name", ["dispatch.py", "engine.zip", "catalog.json", "guard.py"])
@pytest.mark.parametrize("damage", ["missing", "conflicted"])
def test_a_damaged_file_blocks_nothing(installed, name, damage):
    if damage == "missing":
        (installed / SCRIPTS / name).unlink()
    else:
        installed.write(SCRIPTS + name, "<<<<<<< a\n(\n=======\n>>>>>>> b\n")
    reply = installed.before_bash("ls").json
    assert set(reply) - {"type", "message"} == {"systemMessage"}
    assert "ccsetup restore" in reply["systemMessage"] or "ccsetup status" in reply["systemMessage"]


@pytest.mark.parametrize("damage", ["missing", "conflicted"])
def test_without_the_launcher_claude_code_reports_it_at_the_start_and_goes_on(installed, damage):
    shutil.rmtree(installed / SCRIPTS)
    if damage == "conflicted":
        installed.write(f"{SCRIPTS}run", "<<<<<<< a\n(\n=======\n>>>>>>> b\n")
    flags = ["--verbose", "--output-format", "stream-json"]
    turn = installed.claude().run(bash("echo hello"), flags=flags)
    assert turn.results == ["hello"]
    reports = [json.loads(line) for line in turn.printed.splitlines() if '"hook_response"' in line]
    assert any("hooks/ccsetup/run" in report["stderr"] for report in reports)


def test_a_projects_own_modules_are_not_imported(installed):
    installed.write("json.py", "raise SystemExit(2)")
    env = {"PYTHONPATH": str(installed.root), "PYTHONHOME": "/nowhere"}
    assert is_denied(installed.before_bash(DESTRUCTIVE, env=env))


@pytest.mark.parametrize("name", ["python-oldest", "python-newest"])
def test_every_hook_on_other_pythons(installed, monkeypatch, name):
    python = shutil.which(name) or pytest.skip(f"{name} is not installed")
    paths = (path.relative_to(CHECKOUT) for path in CHECKOUT.glob("ccsetup/engine/**/*.py"))
    modules = [".".join(path.with_suffix("").parts) for path in paths]
    installed.spawn(python, "-SB", "-c", f"import {', '.join(modules)}")
    monkeypatch.setenv("CCSETUP_PYTHON", python)
    assert len(installed.run("test", "--json").json["results"]) > 15


@needs("pwsh")
def test_powershell_wiring_in_claude_code(tmp_path, stock):
    repo = Repository(tmp_path / "it's a café $x", stock).init()
    repo.new("guard,redact", "--shell", "powershell").write("key.txt", f"é {secret()}")
    turn = repo.claude().run(bash(DESTRUCTIVE), bash("cat key.txt"))
    assert "git-history" in turn.results[0]
    assert untagged(turn.results[1]) == "é [REDACTED:github-token]"

    command = repo.settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    env = {"CLAUDE_PROJECT_DIR": str(repo.root)}
    os.remove(repo / SCRIPTS / "dispatch.py")
    assert "systemMessage" in repo.spawn("pwsh", "-NoProfile", "-Command", command, env=env).json
    os.remove(repo / SCRIPTS / "run.ps1")
    assert repo.spawn("pwsh", "-NoProfile", "-Command", command, env=env).out == ""
