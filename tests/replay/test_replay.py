"""`replay`."""

import json
import shutil
import tracemalloc
import uuid

import pytest

from ccsetup.agents.claude.model import Use
from ccsetup.engine.api import Event
from ccsetup.templates import bundle
from support import CCSETUP, DESTRUCTIVE, Folder, bash, noise, secret
from support.terminal import Terminal
from support.transcripts import COMPACTION, append, prompt, reply, usage

ROOT = "/Users/someone/shop"
BUILD = "".join(f"compiled src/part_{number}.c\n" for number in range(1000))
BURIED = "src/part_517.c"
THRESHOLD = ("--set", "context-watch.threshold=1000")


def unique():
    return str(uuid.uuid4())


def call(command, output="", tool="Bash", failed=False, tokens=0, **more):
    """A tool call and its result. For a tool other than Bash, `command` is the whole input."""
    given = {"command": command} if tool == "Bash" else command
    use = {"type": "tool_use", "id": unique(), "name": tool, "input": given}
    result = {"type": "tool_result", "tool_use_id": use["id"], "content": output}
    asking = reply(blocks=[use], id=unique(), usage={"input_tokens": tokens})
    answer = prompt([{**result, "is_error": failed}])
    return [{**each, "cwd": ROOT, "uuid": unique(), **more} for each in (asking, answer)]


def said(text):
    return {**reply(text, id=unique()), "uuid": unique()}


def compaction(trigger="auto", **more):
    return {**COMPACTION, "compactMetadata": {"trigger": trigger}, "uuid": unique(), **more}


@pytest.fixture
def project(tmp_path):
    return Folder(tmp_path / "project").init()


@pytest.fixture
def play(project, tmp_path):
    def play(*records, flags=()):
        path = append(tmp_path / f"{unique()}.jsonl", *records)
        data = project.run("replay", path, "--json", *flags).json
        assert data["failures"] == []
        return data["hooks"]

    return play


def test_what_claude_code_recorded_is_replayed_once_and_leaves_nothing(repo, home, tmp_path):
    repo.write("Makefile", "all:\n\t@cat build.log\n")
    repo.write("build.log", BUILD)
    keys = repo.write("keys.txt", f"{secret()}\n")
    steps = (bash("make"), bash(f"touch ran; {DESTRUCTIVE}"), Use("Read", {"file_path": str(keys)}))
    repo.claude().run(*steps)
    (repo / "ran").unlink()
    (transcript,) = home.glob(".claude/projects/*/*.jsonl")
    shutil.copy(transcript, transcript.with_name("resumed.jsonl"))
    (tmp_path / "temporary").mkdir()
    before = Folder(tmp_path).snapshot()

    env = {"TMPDIR": str(tmp_path / "temporary")}
    data = repo.spawn(*CCSETUP, "replay", "--json", env=env).json
    hooks = data["hooks"]
    assert (data["transcripts"], hooks["guard"]["stopped"], hooks["redact"]["masked"]) == (2, 1, 1)
    assert (hooks["squeeze"]["shortened"], hooks["squeeze"]["hidden"]) == (1, 0)
    assert len(BUILD) / 2 < hooks["squeeze"]["saved"] < len(BUILD)
    assert Folder(tmp_path).snapshot() == before

    terminal = Terminal([*CCSETUP, "replay"], repo.root)
    assert terminal.finish() == 0
    assert all(text in terminal.text for text in ("of Bash output", DESTRUCTIVE, "1 github-token"))
    assert b"Replaying transcripts" in terminal.raw


@pytest.mark.parametrize(
    ("earlier", "later", "hidden"),
    [
        ([], [said(f"See {BURIED} now")], 1),
        ([], [said("One"), said("Two"), *call(f"cat {BURIED}")], 1),
        ([], [said("One"), said("Two"), said("Three"), said(BURIED)], 0),
        ([], [prompt("Go on"), said(BURIED)], 0),
        ([], [*call("ls", BURIED), said(BURIED)], 0),
        ([prompt(f"Look at {BURIED}")], [said(BURIED)], 0),
        (call("ls", BURIED, isSidechain=True), [said(BURIED)], 1),
        ([], [{**said(BURIED), "isSidechain": True}], 0),
        ([], [said("src/never_shown.c")], 0),
    ],
)
def test_hidden_is_a_new_name_that_claude_soon_wrote(play, earlier, later, hidden):
    squeeze = play(*earlier, *call("make", BUILD), *later)["squeeze"]
    assert squeeze["hidden"] == hidden
    assert [each["names"] for each in squeeze["hidden_examples"]] == [[BURIED]] * hidden


def test_shares_are_of_bash_output_and_of_everything(play):
    squeeze = play(*call("make", BUILD), prompt("x" * len(BUILD) * 3))["squeeze"]
    assert squeeze["share_of_bash"] == pytest.approx(squeeze["saved"] / len(BUILD), abs=0.001)
    assert squeeze["share_of_context"] == pytest.approx(squeeze["share_of_bash"] / 4, abs=0.001)


def test_failed_commands_come_as_through_the_trap(play):
    failed = call("make", f"Exit code 2\n{BUILD}{secret()}", failed=True)
    hooks = play(*failed)
    assert (hooks["squeeze"]["shortened"], hooks["redact"]["masked"]) == (1, 1)
    off = ("--set", "squeeze.failed-commands=false", "--set", "redact.failed-commands=false")
    hooks = play(*failed, flags=off)
    assert (hooks["squeeze"]["shortened"], hooks["redact"]["masked"]) == (0, 0)
    assert play(*call({}, secret(), tool="mcp__a__b", failed=True))["redact"]["masked"] == 0


def test_a_saved_output_is_not_read(play, project):
    path = project.write("whole.txt", BUILD + secret())
    asking, answer = call("make", f"<persisted-output>\nSaved to: {path}\n{BUILD}")
    answer["toolUseResult"] = {"stdout": BUILD, "persistedOutputPath": str(path)}
    hooks = play(asking, answer)
    assert (hooks["squeeze"]["bash_characters"], hooks["squeeze"]["saved"]) == (0, 0)
    assert hooks["redact"]["masked"] == 0


@pytest.mark.parametrize(
    ("command", "stopped"),
    [(f"rm -rf {ROOT}/build", 0), ("rm -rf ~/shop/build", 0), (f"rm -rf {ROOT}", 1)],
)
def test_guard_takes_the_conversations_root_as_the_project(play, monkeypatch, command, stopped):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/elsewhere")
    hooks = play(*call("cd docs"), *call(command, cwd=f"{ROOT}/docs"))
    assert hooks["guard"]["stopped"] == stopped


def test_hooks_know_of_the_replay_and_a_failure_is_told(project, monkeypatch):
    def failing(event):
        if event.is_replay:
            raise KeyError(secret())

    monkeypatch.setattr(bundle.script("guard"), "pre_tool_use", failing)
    path = append(project / "t.jsonl", *call("ls", secret()))
    out = project.run("replay", path).out
    assert "guard failed on 1 event, with KeyError" in out
    assert "would mask 1 secret" in out
    assert not Event({"hook_event_name": "Stop", "is_replay": True}).is_replay


@pytest.mark.parametrize("option", ["redact.allow=.+", "redact.enabled=false", "guard.rules=[]"])
def test_no_secret_is_printed(project, option):
    password = "k9" + noise(20)
    middle = BUILD.replace(BURIED, f"{BURIED} DB_PASSWORD={password}")
    records = [
        *call(f"{DESTRUCTIVE} # {'x' * 370} {secret()}"),
        *call(f"TOKEN={secret()} make", middle),
        *call(f"grep {password} .env", f"DB_PASSWORD={password}"),
    ]
    path = append(project / "t.jsonl", *records)
    for flags in ([], ["--json"]):
        out = project.run("replay", path, "--set", option, *flags).out
        assert DESTRUCTIVE in out
        assert secret()[:8] not in out and password not in out


def test_a_compaction_that_opens_a_transcript_is_not_called_unwarned(play):
    watch = play(compaction(), *call("ls", tokens=5000), compaction(), flags=THRESHOLD)[
        "context-watch"
    ]
    assert (watch["compactions"], watch["warned"]) == (1, 1)


def test_compactions_with_and_without_a_reminder(play):
    watch = play(
        *(usage(5000), prompt("Warned on a prompt"), compaction()),
        *(*call("ls", tokens=5000), compaction()),
        *(*call("ls", tokens=500), *call("ls", tokens=5000, isSidechain=True), compaction()),
        compaction(isSidechain=True),
        *(*call("ls", tokens=5000), compaction("manual"), compaction()),
        flags=THRESHOLD,
    )["context-watch"]
    assert (watch["compactions"], watch["warned"], watch["manual_compactions"]) == (4, 2, 1)
    assert [each["warned"] for each in watch["examples"]] == [False, False, True, True]


def test_a_conversation_with_no_usage_is_estimated(play):
    turns = [record for _ in range(5) for record in call("cat a", "word " * 20_000)]
    watch = play(*turns[:4], compaction(), *turns, compaction())["context-watch"]
    assert (watch["compactions"], watch["warned"]) == (2, 1)


def test_a_resumed_session_adds_only_what_is_new(project):
    boundary, build = compaction(), call("make", BUILD)
    append(project / "a.jsonl", boundary, *build)
    append(project / "b.jsonl", *call("ls", tokens=5000), boundary, *build, said(BURIED))
    hooks = project.run("replay", ".", "--json", *THRESHOLD).json["hooks"]
    assert (hooks["context-watch"]["compactions"], hooks["context-watch"]["warned"]) == (1, 1)
    assert (hooks["squeeze"]["shortened"], hooks["squeeze"]["hidden"]) == (1, 1)


def test_the_installs_tuning_applies_and_set_shows_the_change(repo):
    repo.new("guard").tune({"redact": {"patterns": [r"ACME-\d+"]}})
    path = append(repo / "t.jsonl", *call(DESTRUCTIVE, "ACME-1 ACME-2"))
    before = repo.snapshot()
    data = repo.run("replay", path, "--json", "--set", "redact.patterns=[]").json
    assert data["before"]["redact"]["by_kind"] == {"custom": 2}
    assert data["hooks"]["redact"]["masked"] == 0
    out = repo.run("replay", path, "--set", "guard.enabled=false").out
    assert "guard: commands stopped 1 0 -1" in " ".join(out.split())
    assert repo.snapshot() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--set squeeze.limt=900", "did you mean squeeze.limit"),
        ("--set squeeze.limit=few", "whole number"),
        ("--set squeeze.limit", "KEY=VALUE"),
        ("nowhere.jsonl", "does not exist"),
    ],
)
def test_bad_input_is_refused(project, words, message):
    assert message in project.refuses("replay", *words.split())


def test_files_as_people_save_them(project):
    lines = [json.dumps(record) for record in call(DESTRUCTIVE, secret())]
    odd = [prompt([{"type": "tool_use"}, {"type": "tool_result"}, 3]), {"type": "user"}, [1]]
    text = "\r\n".join([*lines, "", *map(json.dumps, odd), '{"half": '])
    project.write("kept/deep/windows.jsonl", text.encode("utf-8-sig"))
    project.write("wide.jsonl", text.encode("utf-16"))
    data = project.run("replay", "kept", "wide.jsonl", "--json").json
    assert (data["transcripts"], data["unreadable_lines"], data["failures"]) == (1, 1, [])
    assert (data["hooks"]["guard"]["stopped"], data["hooks"]["redact"]["masked"]) == (1, 1)
    assert "UTF-8" in data["problems"][0]
    assert "no transcripts" in project.run("replay").out


def test_memory_stays_flat(project):
    def peak(turns):
        path = project / f"{turns}.jsonl"
        for turn in range(turns):
            names = " ".join(f"{'name_' * 20}{turn}_{number}" for number in range(50))
            append(path, *call("ls", names, tokens=10))
        tracemalloc.start()
        project.run("replay", path, "--json")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)  # Loads the hooks.
    assert peak(200) < 1.5 * peak(30)


def test_what_the_state_decides_is_shown_apart(play, project, tmp_path):
    records = [*call("git reset --hard"), *call("git push --force"), *call("rm notes.txt")]
    found = play(*records)["guard"]
    assert (found["stopped"], found["depends_on_state"]) == (2, 1)
    out = " ".join(project.run("replay", append(tmp_path / "one.jsonl", *records)).out.split())
    assert "would stop 2 of 3 commands: deny 1, ask about 0, 1 only if work is lost" in out
    assert "For 1 command it depends on the repository's state" in out
