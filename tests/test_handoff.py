import json
import os
import subprocess
from collections import deque

import pytest

from ccsetup.claude.driver import Turn
from ccsetup.claude.model import Say, ScriptedModel, Use
from runtime import state
from support import secret
from transcripts import append, prompt, reply


@pytest.fixture
def project(repo):
    return repo.new("handoff")


def stop(project, session, *records, **more):
    path = append(project.root.parent / f"{session}.jsonl", *records)
    fields = {"session_id": session, "transcript_path": path, **more}
    assert project.fire("Stop", **fields).out == ""


def given_back(project, session, source="compact", **more):
    return project.fire("SessionStart", session_id=session, source=source, **more).context


def test_the_note_holds_only_real_prompts(project):
    edit = {"type": "tool_use", "name": "Edit", "input": {"file_path": str(project / "src/a.py")}}
    stop(project, "one", prompt(f"Use\n{secret()}"), reply(blocks=[edit]))
    stop(
        project,
        "one",
        prompt([{"type": "tool_result", "content": "output"}]),
        prompt("meta", isMeta=True),
        prompt("summary", isCompactSummary=True),
        prompt("a subagent's", isSidechain=True),
        prompt("<command-name>/model</command-name>"),
        prompt([{"type": "text", "text": "Now test it"}]),
        last_assistant_message="All pass.\nDetails follow.",
    )
    assert given_back(project, "one").splitlines()[1:] == [
        "Branch: main",
        "Files edited: src/a.py",
        "The user's prompts, oldest first:",
        "- Use [REDACTED:github-token]",
        "- Now test it",
        "Claude's last reply began: All pass.",
    ]
    assert given_back(project, "one", "startup") is given_back(project, "one", "resume") is None


def test_the_last_thirty_prompts_fit_in_3_kb(project):
    stop(project, "one", *(prompt(f"{number} " + "é" * 900) for number in range(50)))
    prompts = [line for line in given_back(project, "one").splitlines() if line.startswith("- ")]
    assert [int(line.split()[1]) for line in prompts] == list(range(20, 50))
    assert len("\n".join(prompts).encode()) <= 3000


def test_two_sessions_get_their_own_notes(project):
    processes = {"one": {"CLAUDE_PID": "11"}, "two": {"CLAUDE_PID": "22"}}
    for session, env in processes.items():
        stop(project, session, prompt(f"Task {session}"), env=env)
    assert "Task one" in given_back(project, "three", "clear", env=processes["one"])
    assert given_back(project, "four", "clear", env={"CLAUDE_PID": "33"}) is None
    assert given_back(project, "five", "clear") is None


def test_a_stale_note_is_not_given_back(project):
    stop(project, "one", prompt("Task"))
    os.utime(state.project_store(str(project.root)).path("handoff one"), (0, 0))
    assert given_back(project, "one") is None


def test_a_missing_huge_or_half_written_transcript(project, tmp_path):
    assert project.fire("PreCompact", transcript_path=tmp_path / "missing").out == ""
    line = json.dumps(prompt("Written in two steps")) + "\n"
    with (tmp_path / "one.jsonl").open("w") as file:
        file.seek(10**9)
        file.write(f"\n{line[:30]}")
        file.flush()
        stop(project, "one")
        file.write(line[30:])
    stop(project, "one")
    assert given_back(project, "one").count("Written in two steps") == 1


def test_claude_gets_the_note_after_compaction(project):
    claude, again = project.claude(), ["--continue"]
    write = Use("Write", {"file_path": str(project / "a.py"), "content": ""})
    claude.run(write, Say("Renamed."), prompt="Rename the parser")
    claude.run(Say("A summary."), prompt="/compact", flags=again)
    note = claude.run(flags=again).seen.partition("[HANDOFF]")[2]
    assert all(text in note for text in ("- Rename the parser", "edited: a.py", "began: Renamed."))


def test_claude_gets_the_note_after_clear(project):
    claude, model = project.claude(), ScriptedModel(deque())
    formats = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with model.serving() as url:
        command, env = [claude.binary, "-p", *formats], claude.environment(url)
        with subprocess.Popen(command, cwd=project.root, env=env, **pipes) as process:
            for text in ("Rename the parser", "/clear", "Go on."):
                print(json.dumps(prompt(text)), file=process.stdin, flush=True)
                next(line for line in process.stdout if json.loads(line)["type"] == "result")
            process.communicate()
    before, _, note = Turn(model.requests, "").seen.partition("[HANDOFF]")
    assert "- Rename the parser" in note
    assert "Rename the parser" not in before
