"""What doctor says of managed settings, plugins, Python and Claude Code's version."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from ccsetup.base.files import MOST_BYTES
from ccsetup.doctor import policy
from ccsetup.doctor.examine import examine
from ccsetup.repo.target import SETTINGS, Target
from support import Folder, Repository, bash, secret
from support.managed import managed

STUB = '#!/bin/sh\n: >"$0.ran"\nexit 49\n'


def doctor(repo):
    return repo.run("doctor", "--json", status=None).json


def ids(repo):
    return [each["id"] for each in doctor(repo)["findings"]]


@pytest.mark.parametrize(
    ("settings", "stops_hooks"),
    [
        ({"allowManagedHooksOnly": True}, True),
        ({"strictPluginOnlyCustomization": ["hooks"]}, True),
        ({"disableAllHooks": True}, True),
        ({"allowManagedHooksOnly": False, "strictPluginOnlyCustomization": ["mcp"]}, False),
    ],
)
def test_managed_settings_do_as_doctor_says(repo, home, monkeypatch, settings, stops_hooks):
    trust = {"projects": {str(repo.root): {"hasTrustDialogAccepted": True}}}
    Folder(home).write(".claude/.claude.json", trust)
    repo.write("mentioned.txt", secret(1))
    repo.write("printed.txt", secret(2))
    repo.new("redact")
    file = Folder(home).write("managed.json", settings)
    monkeypatch.setattr(policy, "managed_files", lambda: [str(file)])
    said = doctor(repo)
    closed = {each["route"]: each["closed"] for each in said["routes"]}
    claude = managed(repo.claude(), settings)
    assert (secret(2) in claude.run(bash("cat printed.txt")).seen) == stops_hooks
    assert ("managed-settings" in [each["id"] for each in said["findings"]]) == stops_hooks
    assert closed["tool-output"] != stops_hooks
    assert (secret(1) in claude.run(prompt="@mentioned.txt").seen) == stops_hooks
    assert closed["mentioned-file"] != stops_hooks
    assert not closed["killed-command"]


def test_a_managed_plugin_of_ours_is_named_and_no_route_is_called_open(repo, home, monkeypatch):
    settings = {"allowManagedHooksOnly": True, "enabledPlugins": {"ccsetup-hooks@acme": True}}
    file = Folder(home).write("managed.json", settings)
    monkeypatch.setattr(policy, "managed_files", lambda: [str(file)])
    said = doctor(repo.new("redact"))
    (finding,) = said["findings"]
    assert (finding["severity"], said["routes"]) == ("warning", [])
    assert "ccsetup-hooks@acme run in their place" in finding["message"]


@pytest.fixture
def market(tmp_path):
    output = {"stdout": "from the plugin", "stderr": "", "interrupted": False}
    reply = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": output}}
    handler = {"type": "command", "command": 'sh "${CLAUDE_PLUGIN_ROOT}"/trim.sh'}
    listed = [{"name": "trim", "source": "./trim"}]
    folder = Folder(tmp_path / "market")
    folder.write(
        ".claude-plugin/marketplace.json",
        {"name": "shop", "owner": {"name": "A"}, "plugins": listed},
    )
    folder.write("trim/.claude-plugin/plugin.json", {"name": "trim"})
    folder.write("trim/hooks/hooks.json", {"hooks": {"PostToolUse": [{"hooks": [handler]}]}})
    folder.write("trim/trim.sh", f"sleep 1; echo '{json.dumps(reply)}'")
    return folder


def test_an_installed_plugin_that_races_with_ours(repo, home, market):
    repo.write("printed.txt", secret())
    claude = repo.new("redact").claude()
    for words in (["marketplace", "add", str(market.root)], ["install", "trim@shop"]):
        variables = [
            f"{name}={value}" for name, value in claude.environment("http://127.0.0.1:9").items()
        ]
        repo.spawn("env", "-i", *variables, claude.binary, "plugin", *words)
    assert claude.run(bash("cat printed.txt")).results == ["from the plugin"]
    assert ids(repo) == ["competing-rewriters"]
    Folder(home).write(SETTINGS, {"enabledPlugins": {"trim@shop": True}})
    assert ids(repo) == ["competing-rewriters"]  # Known only from the record of installs.
    repo.write(".claude/settings.local.json", {"enabledPlugins": {"trim@shop": False}})
    assert ids(repo) == []


def test_our_own_plugin_is_no_rival(repo, tmp_path):
    repo.new("redact").run("export", "plugin", tmp_path / "ours")
    source = {"source": {"source": "directory", "path": str(tmp_path / "ours")}}
    enabled = {"ccsetup-hooks@ccsetup": True}
    local = {"extraKnownMarketplaces": {"ccsetup": source}, "enabledPlugins": enabled}
    repo.write(".claude/settings.local.json", local)
    assert ids(repo) == []


def only_a_stub_in(folder, monkeypatch):
    Folder(folder).write("python3", STUB).chmod(0o755)
    for name in ("git", "sh"):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("CCSETUP_PYTHON", raising=False)


def test_a_python_that_does_not_start(repo, tmp_path, monkeypatch):
    repo.new("guard")
    only_a_stub_in(tmp_path / "bin", monkeypatch)
    assert examine(Target(repo.root), {"project": repo / SETTINGS}) == []
    assert not (tmp_path / "bin/python3.ran").exists()
    assert ids(repo) == ["interpreter"]
    (tmp_path / "bin/python").symlink_to(Path(sys.executable).resolve())
    assert ids(repo) == []
    theirs = {"hooks": [{"type": "command", "command": "python3 -c pass"}]}
    repo.write(".claude/settings.local.json", {"hooks": {"SessionEnd": [theirs]}})
    assert ids(repo) == ["interpreter"]


def test_a_python_in_the_repository_is_never_started(repo, monkeypatch):
    repo.new("guard")
    only_a_stub_in(repo / "bin", monkeypatch)
    assert ids(repo) == []
    assert not (repo / "bin/python3.ran").exists()


@pytest.mark.parametrize(
    ("version", "expected"), [("2.1.162", ["old-claude-code"]), ("2.1.163", [])]
)
def test_an_old_claude_code(repo, home, tmp_path, monkeypatch, version, expected):
    repo.new("guard")
    only_a_stub_in(tmp_path / "bin", monkeypatch)  # So that no installed Claude Code is seen.
    monkeypatch.setenv("CCSETUP_PYTHON", sys.executable)
    Folder(home).write(".claude/projects/a/one.jsonl", json.dumps({"version": version}))
    assert ids(repo) == expected


def test_what_copilot_refuses_is_told_to_those_who_use_it(repo):
    command = {"type": "command", "command": "touch ran"}
    prompt = {"type": "prompt", "prompt": "Is the work done?"}
    hooks = {"PreToolUse": [{"matcher": "", "hooks": [command]}], "Stop": [{"hooks": [prompt]}]}
    repo.write(SETTINGS, {"hooks": hooks})
    assert ids(repo) == []
    (repo / ".github/hooks").mkdir(parents=True)
    assert ids(repo) == ["copilot-ignores-file"] * 2
    (repo / ".github/hooks").rmdir()
    repo.write(".claude/settings.local.json", {"hooks": {"Stop": hooks["Stop"]}})
    repo.replace(SETTINGS, '"Stop"', '"TaskCompleted"')
    (Path.home() / ".copilot").mkdir()
    (left,) = repo.run("doctor", "--fix", "--json", status=1).json["findings"]
    assert left["file"] == ".claude/settings.local.json"
    printed = repo.copilot().run(bash("true")).printed
    assert (repo / "ran").exists()
    assert "settings.local.json' could not be loaded" in printed


def test_a_worktree_is_trusted_as_its_repository_is(repo, home):
    trusted = {str(repo.root): {"hasTrustDialogAccepted": True}}
    Folder(home).write(".claude/.claude.json", {"projects": trusted, "past": "x" * MOST_BYTES})
    repo.new("redact").write("mentioned.txt", secret())
    repo.commit().git("worktree", "add", "../other")
    other = Repository(repo.root.with_name("other"), repo.template)
    closed = {each["route"]: each["closed"] for each in doctor(other)["routes"]}
    assert closed["mentioned-file"]
    assert secret() not in other.claude().run(prompt="@mentioned.txt").seen
