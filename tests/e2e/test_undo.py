"""undo in the real Claude Code."""

import json
from pathlib import Path

import pytest

from ccsetup.agents.claude.model import Use
from ccsetup.repo.target import SETTINGS
from support import bash
from support.undo import saves, state, way_back


@pytest.fixture
def dirty(repo):
    repo.write("a.txt", "committed\n")
    repo.commit().write("a.txt", "work\n")
    return repo


def test_the_messages_command_works_with_the_hooks_gone(dirty, tmp_path):
    dirty.new("guard,undo")
    before = state(dirty)
    claude = dirty.claude(CCSETUP_STATE_DIR=str(tmp_path / "it's $a state"))
    turn = claude.run(bash("git reset --hard && git clean -fdx"), allow="Bash(git *)")
    assert dirty.read("a.txt") == "committed\n"
    assert not (dirty / ".claude").exists()
    dirty.spawn("sh", "-c", way_back(turn.seen), env={"PYTHONPATH": ""})
    assert state(dirty) == before


def test_a_skills_inline_command_is_saved(dirty):
    skill = "---\ndescription: Start over\nallowed-tools: Bash(git *)\n---\n!`git reset --hard`\n"
    dirty.new("guard,undo").write(".claude/skills/afresh/SKILL.md", skill)
    dirty.claude().run(Use("Skill", {"skill": "afresh"}), allow="Skill")
    assert dirty.read("a.txt") == "committed\n"
    dirty.run("undo")
    assert dirty.read("a.txt") == "work\n"


def test_an_edit_while_the_prompt_waits_comes_back(dirty):
    decision = {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}
    allow = json.dumps({"hookSpecificOutput": decision})
    person = {"type": "command", "command": f"echo meanwhile >a.txt; echo '{allow}'"}
    dirty.write(SETTINGS, {"hooks": {"PermissionRequest": [{"hooks": [person]}]}})
    dirty.new("guard,undo")
    turn = dirty.claude().run(bash("git reset --hard | cat"), allow="Read")
    assert "ccsetup saved what this command discarded: a.txt. If" in turn.seen
    dirty.run("undo")
    assert dirty.read("a.txt") == "meanwhile\n"


def test_failed_refused_and_background_commands(dirty):
    dirty.new("undo").commit()
    for name in "bcd":
        dirty.write(name, "work\n")
    job = {"command": "sleep 0.5; echo >c", "run_in_background": True}
    steps = [bash("echo >b; false"), bash("rm a.txt"), Use("Bash", job)]
    steps += [bash("(sleep 0.3; echo >d) >/dev/null 2>&1 &"), bash("sleep 1")]
    settings = '{"permissions": {"deny": ["Bash(rm *)"]}}'
    dirty.claude().run(*steps, flags=["--settings", settings])
    found = {save["command"]: save["files"] for save in saves(dirty)}
    assert found["echo >b; false"] == ["b"]
    assert "c" in found[job["command"]]
    assert "d" in found[steps[3].input["command"]]
    assert len(found) == 3
    # The job with `&` may not have been reaped yet.
    assert len(list(Path.home().glob("**/snapshots/*"))) <= 1
