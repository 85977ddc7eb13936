import json
import os
import subprocess
from collections import deque
from datetime import datetime, timedelta, timezone

import pytest

from ccsetup.agents.claude.driver import Turn
from ccsetup.agents.claude.model import Say, ScriptedModel, Use
from ccsetup.engine.system import state
from support import bash, secret, untagged
from support.transcripts import append, prompt, reply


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
    assert untagged(given_back(project, "one")).splitlines()[1:] == [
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


def test_a_long_task_has_the_room_that_is_left(project):
    plan = "Implement this plan: " + "Do one step. " * 150 + "Keep the old name."
    stop(project, "one", prompt(plan), prompt("Go on"))
    assert f"- {plan}\n- Go on" in given_back(project, "one")


def command(name, arguments=""):
    tags = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
    return prompt(f"{tags}\n<command-args>{arguments}</command-args>")


def built_in(name, arguments=""):
    return prompt(f"<command-name>/{name}</command-name><command-args>{arguments}</command-args>")


def queued(text, **more):
    attachment = {"type": "queued_command", "prompt": text, "commandMode": "prompt", **more}
    return {"type": "attachment", "attachment": attachment}


def summary(task):
    text = (
        "This session is being continued from a previous conversation.\n\n"
        f"Analysis:\n{'Some musing. ' * 200}\n\nSummary:\n"
        f"1. Primary Request and Intent:\n   {task}\n\n2. Key Technical Concepts:\n   - Parsing"
    )
    return prompt(text, isCompactSummary=True)


def test_commands_and_messages_sent_during_a_turn(project):
    stop(
        project,
        "one",
        command("review"),
        built_in("model", "opus"),
        built_in("release-notes"),
        built_in("plan", "add logos"),
        queued([{"type": "text", "text": "Keep the old name"}, {"type": "image"}]),
        queued("A task ended", commandMode="task-notification"),
        queued("From a teammate", origin={"kind": "peer"}),
    )
    listed = given_back(project, "one").splitlines()[3:-1]
    assert listed == ["- /review", "- /plan add logos", "- Keep the old name"]


def test_what_others_put_before_a_prompt_is_not_the_users(project):
    teammate = '<teammate-message teammate_id="tester">\nIdle\n</teammate-message>'
    app = "<system_instruction>Be brief</system_instruction>\n\n"
    stop(
        project,
        "one",
        prompt(f"{app}<system-instruction>Name the branch</system-instruction>\nAdd logos"),
        prompt(f"{teammate}\n\n{teammate}"),
        prompt("<ci-monitor-event>A check failed</ci-monitor-event>"),
        prompt("<system-reminder>Plan mode is off</system-reminder>\nKeep the old name"),
        prompt("<system-reminder>Never closed"),
        prompt("<button>Save</button> is too small"),
    )
    listed = given_back(project, "one").splitlines()[3:-1]
    assert listed == ["- Add logos", "- Keep the old name", "- <button>Save</button> is too small"]


@pytest.mark.parametrize("record", [prompt, queued, summary, lambda task: command("fix", task)])
def test_the_task_outlasts_many_short_prompts(project, record):
    stop(project, "one", prompt("Hi"), record(f"Rename the parser with {secret()}"))
    for _ in range(2):
        stop(project, "one", command("commit"), *(prompt(f"ok {n}") for n in range(40)))
    assert "Rename the parser with [REDACTED:github-token]\n" in untagged(
        given_back(project, "one")
    )


def test_a_summary_alone_makes_a_note_and_shares_the_3_kb(project):
    stop(project, "one", summary("Rename the parser. " * 500))
    assert "summary: Rename the parser." in given_back(project, "one")
    stop(project, "one", *(command("fix", f"{number} " + "é" * 900) for number in range(50)))
    requests = given_back(project, "one").splitlines()[2:-1]
    assert len("\n".join(requests).encode()) <= 3000


def test_a_note_of_the_first_release_is_continued(project):
    note = {"session": "one", "read": 0, "prompts": ["Task"], "files": [], "reply": ""}
    state.project_store(str(project.root)).set("handoff one", note)
    stop(project, "one", prompt("More"))
    assert "- Task\n- More\n" in given_back(project, "one")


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


@pytest.mark.parametrize("is_fresh", [True, False])
def test_an_interrupted_turn_has_no_stop_and_is_kept(project, tmp_path, is_fresh):
    place = {"env": {"CLAUDE_PID": "11"}, "transcript_path": tmp_path / "two.jsonl"}
    given_back(project, "one", "startup", **place)
    typed_at = datetime.now(timezone.utc) - timedelta(hours=1 if is_fresh else 5)
    texts = ("Rename the parser", "[Request interrupted by user]")
    append(tmp_path / "one.jsonl", *(prompt(t, timestamp=typed_at.isoformat()) for t in texts))
    note = given_back(project, "two", "clear", **place) or ""
    assert note.endswith("first:\n- Rename the parser") == is_fresh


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


def test_claude_gets_the_task_after_clear_however_it_came(project):
    def send(text):
        print(json.dumps(prompt(text)), file=process.stdin, flush=True)

    def interject(_request):
        send("Keep the old name")
        return bash("sleep 0.5")

    project.write(".claude/commands/fix.md", "Fix $ARGUMENTS")
    compacted = Say("<summary>1. Primary Request and Intent:\nShip the lexer</summary>")
    claude, model = project.claude(), ScriptedModel(deque([interject, Say(), compacted]))
    formats = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with model.serving() as url:
        words, env = [claude.binary, "-p", *formats], claude.environment(url)
        words += ["--permission-mode", "default", "--allowedTools", "Bash"]
        with subprocess.Popen(words, cwd=project.root, env=env, **pipes) as process:
            for text in ("/fix the parser", "/compact briefly", "Next.", "/clear", "Go on."):
                send(text)
                next(line for line in process.stdout if json.loads(line)["type"] == "result")
            process.communicate()
    before, _, note = Turn(model.requests, "").seen.partition("[HANDOFF]")
    assert "- /fix the parser\n- Keep the old name\n" in note
    assert "summary: Ship the lexer\n" in note
    assert "briefly" not in note
    assert "the parser" not in before
