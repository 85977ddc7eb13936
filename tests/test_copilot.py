"""Driving the real Copilot CLI, and `ccsetup test` with other binaries than today's Claude Code."""

import pytest

from ccsetup.claude.driver import Claude
from ccsetup.claude.model import Use
from ccsetup.copilot.driver import Copilot
from support import bash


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
