"""Driving the real Copilot CLI, and `ccsetup test --copilot`."""

import json

import pytest

from ccsetup.claude.driver import Claude
from ccsetup.claude.model import Use
from ccsetup.copilot.driver import Copilot
from ccsetup.repo.target import CUSTOM, SCRIPTS
from support import Folder, bash, copilot_binary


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


def test_a_hook_that_masks_nothing_fails_although_copilot_masks_github_tokens(repo):
    repo.new("redact").tune({"redact": {"failed-commands": False}})
    samples = json.loads(repo.read(f"{SCRIPTS}redact.samples.json"))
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
