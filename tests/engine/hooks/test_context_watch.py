import json
import re

import pytest

from ccsetup.agents.claude.model import Say, Use
from ccsetup.engine.hooks.context_watch.usage import context_tokens
from support import Repository
from support.transcripts import COMPACTION, append, prompt, reply, usage

WITH_AN_ADVISOR = [
    {"type": "message", "input_tokens": 700},
    {"type": "message", "input_tokens": 100, "cache_read_input_tokens": 800},
    {"type": "advisor_message", "input_tokens": 800},
]


@pytest.mark.parametrize(
    ("records", "tokens"),
    [
        ([], 0),
        ([usage(500), usage(900), prompt("x" * 200_000)], 900),
        ([usage(900), usage(5, model="<synthetic>"), usage(0)], 900),
        ([usage(900), {**usage(150_000), "isSidechain": True}], 900),
        ([usage(900), {"type": "api-request-blob", "message": usage(7)["message"]}], 900),
        ([usage(150_000), {**COMPACTION, "compactMetadata": {"postTokens": 3000}}], 3000),
        ([reply(usage={"input_tokens": 2400, "iterations": WITH_AN_ADVISOR})], 900),
        ([reply(usage={"input_tokens": 900, "iterations": []})], 900),
        ([usage(150_000), COMPACTION, prompt("x" * 400)], 100),
        ([prompt("x" * 4000), reply("y" * 400), {"type": "other", "message": "z" * 999}], 1100),
    ],
)
def test_the_count(tmp_path, records, tokens):
    path = append(tmp_path / "t.jsonl", *records)
    with path.open("a") as file:
        file.write('{"type": "assistant", "message": {"usage": {"input_tokens": 9')
    assert context_tokens(str(path)) == tokens


def test_it_speaks_at_the_threshold_and_shortly_before_compaction(installed, tmp_path):
    def speaks(*records):
        path = append(tmp_path / "t.jsonl", *records)
        done = installed.fire("UserPromptSubmit", transcript_path=path)
        assert not done.out or "tokens" in done.json["systemMessage"]
        return bool(done.context)

    sizes = (90_000, 90_001, 115_000, 89_000, 140_000, 150_000, 160_000, 20_000, 95_000)
    assert [size for size in sizes if speaks(usage(size))] == [90_001, 150_000, 95_000]
    assert speaks(COMPACTION, usage(96_000))


def test_the_reminder_reaches_claude_and_ends_with_compaction(installed, home):
    installed.tune({"context-watch": {"threshold": 90_000}})
    claude, again = installed.claude(), ["--continue"]
    assert "[CONTEXT-WATCH]" not in claude.run(Say(tokens=95_000)).seen
    seen = claude.run(Say(tokens=96_000), flags=again).seen
    (transcript,) = home.glob(".claude/projects/*/*.jsonl")
    wanted = ["[CONTEXT-WATCH]", "95,000", str(transcript.parent / "memory"), "branch", "decisions"]
    wanted += ["non-obvious bugs", "blockers", "verification", "feedback", "how many", "/clear"]
    assert [text for text in wanted if text not in seen] == []
    claude.run(Say("A summary."), prompt="/compact", flags=again)
    claude.run(flags=again)
    assert [each["hook"] for each in installed.log].count("context-watch") == 1


@pytest.mark.parametrize(
    ("threshold", "window", "quiet_at", "speaks_at"),
    [
        (None, 200_000, 90_000, 90_001),
        (None, 1_000_000, 450_000, 450_001),
        (60_000, 1_000_000, 60_000, 60_001),
    ],
)
@pytest.mark.parametrize("event", ["PostToolBatch", "UserPromptSubmit"])
def test_the_threshold(installed, tmp_path, event, threshold, window, quiet_at, speaks_at):
    installed.tune({"context-watch": {"threshold": threshold}})
    known = {"context_window": {"context_window_size": window}}
    installed.fire("Stop", **known)

    def said(tokens):
        path = append(tmp_path / "t.jsonl", usage(tokens))
        fields = known if event == "PostToolBatch" else {}
        return installed.fire(event, transcript_path=path, **fields).out

    assert said(quiet_at) == ""
    assert f"past the {quiet_at:,}" in said(speaks_at)


@pytest.mark.parametrize(
    ("setting", "env", "threshold"),
    [
        (200_000, {}, 90_000),
        (200_000, {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "400000"}, 180_000),
        (20_000, {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "30"}, 135_000),
    ],
)
def test_an_earlier_compaction_brings_an_earlier_reminder(repo, tmp_path, setting, env, threshold):
    repo.new("context-watch").write(".claude/settings.local.json", {"autoCompactWindow": setting})
    path = append(tmp_path / "t.jsonl", usage(threshold + 1))
    window = {"context_window_size": 1_000_000}
    done = repo.fire("PostToolBatch", env=env, transcript_path=path, context_window=window)
    assert f"past the {threshold:,}" in done.context


def test_a_subagent_is_not_reminded(installed, tmp_path):
    path = append(tmp_path / "t.jsonl", usage(150_000))
    assert installed.fire("PostToolBatch", transcript_path=path, agent_id="a1").out == ""
    assert "next pause" in installed.fire("PostToolBatch", transcript_path=path).context


def test_results_that_no_usage_counts_yet_are_added(installed, tmp_path):
    path = append(tmp_path / "t.jsonl", usage(80_000))
    calls = [{"tool_name": "Read", "tool_response": "x" * 100_000}] * 2
    done = installed.fire("PostToolBatch", transcript_path=path, tool_calls=calls)
    assert "130,000 tokens" in done.context
    assert installed.fire("PostToolBatch", transcript_path=path).out == ""
    append(path, usage(131_000))
    assert installed.fire("PostToolBatch", transcript_path=path).out == ""


def long_turn(tokens):
    return [Use("Bash", {"command": "sleep 0.2"}, tokens)] * 3


def test_claude_is_reminded_once_during_a_turn_and_not_early_in_a_large_window(repo):
    claude = repo.new("context-watch").claude()
    usual = claude.run(*long_turn(100_000), flags=["--model", "claude-haiku-4-5"])
    assert usual.seen.count("[CONTEXT-WATCH]") == 1
    large = ["--model", "sonnet[1m]"]
    claude.run(Say(tokens=120_000), flags=large)
    assert "[CONTEXT-WATCH]" not in claude.run(*long_turn(130_000), flags=[*large, "-c"]).seen


@pytest.mark.parametrize(
    "case", ["a worktree", "moved", "moved to a relative path", "turned off"], ids=str
)
def test_the_folder_is_the_one_that_claude_code_names(repo, tmp_path, case):
    repo.new("context-watch", "--set", "context-watch.threshold=1000").commit()
    if case == "a worktree":
        repo.git("worktree", "add", tmp_path / "other")
        repo = Repository(tmp_path / "other", repo.template)
    local = {
        "moved": {"autoMemoryDirectory": "~/notes/memory"},
        "moved to a relative path": {"autoMemoryDirectory": "notes/memory"},
        "turned off": {"autoMemoryEnabled": False},
    }
    repo.write(".claude/settings.local.json", local.get(case, {}))
    turn = repo.claude().run(*long_turn(2000))
    assert "[CONTEXT-WATCH]" in turn.seen
    ours = re.findall(r"auto-memory folder \((.*?)\)", turn.seen)
    its_own = re.findall(r"(/[^ \"`]*/memory)/", json.dumps(turn.requests[0]))
    assert set(ours) == set(its_own)
    assert bool(ours) == (case != "turned off")
