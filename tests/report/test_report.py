"""`report` and `logs`."""

import os
import shutil
import tracemalloc

from ccsetup.agents.claude.model import Use
from ccsetup.report.usage import Usage
from support import CCSETUP, bash, posix_only, secret
from support.terminal import CTRL_C, Terminal
from support.transcripts import append, prompt, reply


def test_report_counts_what_claude_code_recorded_once(repo, home):
    path = repo.write("a.txt", "hello\n")
    repo.write("Makefile", "all:\n\t@seq 3000\n")
    steps = (
        bash(f"make # {secret()}"),
        bash("git status"),
        Use("Read", {"file_path": str(path)}),
    )
    long, status, _ = repo.claude().run(*steps).results
    (transcript,) = home.glob(".claude/projects/*/*.jsonl")
    shutil.copy(transcript, transcript.with_name("resumed.jsonl"))
    with transcript.open("a") as file:
        file.write('{"half": ')

    report = repo.run("report", "--json").json
    assert (report["transcripts"], report["unreadable_lines"]) == (2, 1)
    assert report["by_tool"][0] == {"name": "Bash", "characters": len(long + status), "calls": 2}
    assert [each["name"] for each in report["by_command"]] == ["make", "git status"]
    assert report["largest"][0]["input"] == "make # [REDACTED:github-token]"
    assert report["tool_output_share"] > 0.9
    saved = {each["limit"]: each["characters_saved"] for each in report["squeeze_estimates"]}
    assert (saved[2000], saved[8000], saved[16000]) == (len(long) - 2000, len(long) - 4000, 0)

    terminal = Terminal([*CCSETUP, "report", transcript], repo.root)
    assert terminal.finish() == 0
    assert all(text in terminal.text for text in ("█", "an estimate", "git status (1)"))
    assert b"Reading transcripts" in terminal.raw


def test_report_and_logs_show_what_the_hooks_did(installed):
    output = f"{secret(1)} {secret(2)}\n" + "a line\n" * 2000
    short = installed.after_bash(output).stdout
    installed.before_bash("git gc --prune=now")
    done = installed.run("report", "--json").json["hooks"]
    assert (done["secrets_masked"], done["commands_stopped"]) == (2, 1)
    assert abs(done["characters_saved"] - (len(output) - len(short))) < 50
    assert "no transcripts" in installed.run("report").out
    result = {"type": "tool_result", "tool_use_id": "1", "content": "x" * 9000}
    use = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "make"}}
    path = append(installed / "t.jsonl", reply(blocks=[use]), prompt([result]))
    assert all(text in installed.run("report", path).out for text in ("5,000", "ccsetup replay"))
    assert len(installed.run("logs").out.splitlines()) == 3
    (line,) = installed.run("logs", "--hook", "guard").out.splitlines()
    assert line.endswith("deny    git-history: git gc --prune=now")
    assert "No failure is logged" in installed.run("logs", "--failures").out


def test_logs_say_when_undo_let_a_command_pass(repo):
    repo.write("a.txt", "Committed.")
    repo.new("guard,undo").commit().write("a.txt", "Changed.")
    repo.before_bash("git reset --hard")
    assert repo.run("logs").out.endswith(
        "git reset --hard (a copy is held, so guard let it pass)\n"
    )


def test_a_path_that_is_not_there(repo):
    assert "does not exist" in repo.refuses("report", "nowhere.jsonl")


@posix_only
def test_folders_are_searched_to_any_depth_for_transcripts_alone(repo, tmp_path):
    folder = tmp_path / "kept"
    deep = folder / "session" / "subagents"
    deep.mkdir(parents=True)
    first = append(folder / "one.jsonl", prompt("four"))
    append(deep / "agent.jsonl", prompt("three", isSidechain=True))
    append(folder / "prices.jsonl", {"price": 3}, [1], "text")
    (folder / "again.jsonl").symlink_to(first)
    (folder / "itself.jsonl").symlink_to("itself.jsonl")
    (deep / "up").symlink_to(folder)
    os.mkfifo(folder / "pipe.jsonl")
    report = repo.run("report", folder, deep, "--json").json
    assert (report["transcripts"], report["characters"]) == (2, len("four" + "three"))


def test_memory_stays_flat(tmp_path):
    path = append(tmp_path / "t.jsonl", *(prompt("x" * 500, uuid=str(n)) for n in range(10_000)))
    usage = Usage(str, 4000, [], [8000])
    tracemalloc.start()
    usage.read(path, lambda _: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert usage.by_kind["prompts"] == 5_000_000
    assert peak < 500_000


def test_follow_prints_new_records_until_ctrl_c(installed):
    installed.before_bash("git gc --prune=now")
    terminal = Terminal([*CCSETUP, "logs", "--follow"], installed.root).at("git gc --prune=now")
    installed.before_bash("git prune")
    assert terminal.at("git prune", CTRL_C).finish() == 0
    assert terminal.text.count("git gc --prune=now") == 1
