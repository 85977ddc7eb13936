"""Driving the real Copilot CLI, and `ccsetup test --copilot`."""

import json

import pytest

from ccsetup.agents.claude.driver import Claude
from ccsetup.agents.claude.model import Use
from ccsetup.agents.copilot.driver import Copilot
from ccsetup.engine.dispatch.agents.support import COPILOT, UNSUPPORTED
from ccsetup.repo.target import CUSTOM, SCRIPTS, SETTINGS
from support import CHECKOUT, HOOK_CATALOG, Folder, bash, copilot_binary


def test_copilot_plays_the_steps_that_claude_code_does(repo):
    path = str(repo / "a.txt")
    turn = repo.copilot().run(
        Use("Write", {"file_path": path, "content": "one\n"}),
        Use("Edit", {"file_path": path, "old_string": "one", "new_string": "two"}),
        Use("Read", {"file_path": path}),
        Use("Grep", {"pattern": "two", "path": str(repo.root)}),
        bash("touch b.txt"),
        allow="Write,Edit,Read,Grep",
    )
    assert repo.read("a.txt") == "two\n"
    assert "two" in turn.results[2]
    assert "a.txt" in turn.results[3]
    assert "denied" in turn.results[4]
    assert not (repo / "b.txt").exists()


@pytest.mark.parametrize("agent", [Claude, Copilot])
def test_an_agent_gets_what_windows_needs_and_no_key(agent, home, monkeypatch):
    needed = dict.fromkeys(["TEMP", "TMP", "PATHEXT", "COMSPEC", "SYSTEMROOT", "WINDIR"], "kept")
    private = dict.fromkeys(["GH_TOKEN", "ANTHROPIC_API_KEY", "HTTPS_PROXY", "APPDATA"], "mine")
    for name, value in {**needed, **private}.items():
        monkeypatch.setenv(name, value)
    environment = agent(home / "agent", home, home).environment("http://127.0.0.1:1")
    assert needed.items() <= environment.items()
    assert "mine" not in environment.values()


def test_every_hook_reaches_the_model_or_is_listed_as_unsupported(installed, home):
    before = installed.snapshot()
    data = installed.run("test", "--json", "--copilot", copilot_binary(), status=None).json
    assert [each for each in data["results"] if not each["ok"]] == []
    played = [each for each in data["results"] if each["live"]]
    assert {(each["agent"], each["model_sees"]) for each in played} == {("copilot", True)}
    reasons = {each["hook"]: each["reason"] for each in data["unsupported"]}
    assert reasons == UNSUPPORTED[COPILOT]
    assert {each["hook"] for each in played} == HOOK_CATALOG["hooks"].keys() - reasons.keys()
    assert installed.snapshot() == before
    assert list(home.iterdir()) == []


def test_a_hook_that_masks_nothing_fails_although_copilot_masks_github_tokens(repo):
    repo.new("redact").tune({"redact": {"failed-commands": False}})
    samples = json.loads((CHECKOUT / "ccsetup/engine/hooks/redact/samples.json").read_bytes())
    del samples["scenes"][0]["seen"]
    repo.write(f"{SCRIPTS}redact.samples.json", samples)
    repo.append(f"{SCRIPTS}redact.py", "def post_tool_use(event): pass\n")
    found = repo.run("test", "--json", "--copilot", copilot_binary(), status=1).json["results"]
    (played,) = (each for each in found if each["agent"] == "copilot")
    assert played["problem"] == "the model was sent what the hook should have removed"


def test_a_case_that_cannot_apply_neither_passes_nor_fails(repo, home):
    never_started = Folder(home).write("copilot", "#!/bin/sh\nexit 1\n")
    never_started.chmod(0o755)
    repo.new("").write(f"{CUSTOM}mine.py", "def pre_tool_use(event): pass\n")
    repo.run("restore")
    scene = {"name": "a watch", "steps": [{"tool": "Monitor", "input": {}}]}
    repo.write(f"{CUSTOM}mine.samples.json", {"scenes": [scene]})
    data = repo.run("test", "--json", "--copilot", never_started).json
    assert not any(each["live"] for each in data["results"])
    assert [(each["hook"], each["case"]) for each in data["unsupported"]] == [("mine", "a watch")]
    shown = repo.run("test", "--copilot", never_started).out
    assert "stands for Monitor" in shown
    assert "All 1 case passed. Not played, as unsupported: 1." in shown


def test_a_path_that_is_no_program_is_refused(repo):
    assert "--copilot PATH" in repo.refuses("test", "--copilot", "nowhere")


def test_a_batch_is_unsupported_where_no_hook_runs_after_a_tool(repo):
    data = repo.new("context-watch").run("test", "--json", "--copilot", copilot_binary()).json
    assert [each["case"] for each in data["results"] if each["live"]] == ["a full context"]
    assert [each["case"] for each in data["unsupported"]] == ["during a long turn"]


def test_an_empty_matcher_is_a_failure_since_copilot_then_loads_no_hook(repo):
    group = {"matcher": "", "hooks": [{"type": "command", "command": "touch ran"}]}
    repo.write(SETTINGS, {"hooks": {"Stop": [group], "Notification": [group]}})
    assert "matcher cannot be empty" in repo.copilot().run().printed
    assert not (repo / "ran").exists()
    (found,) = repo.run("test", "--json", "--copilot", copilot_binary(), status=1).json["results"]
    assert found["problem"].startswith("line 16: Copilot CLI ignores the whole file")
