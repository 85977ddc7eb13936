import pytest

from ccsetup.claude.model import Say
from context_watch import context_tokens
from transcripts import COMPACTION, append, prompt, reply, usage


@pytest.mark.parametrize(
    ("records", "tokens"),
    [
        ([], 0),
        ([usage(500), usage(900), prompt("x" * 200_000)], 900),
        ([usage(900), usage(5, model="<synthetic>"), usage(0)], 900),
        ([usage(900), {**usage(150_000), "isSidechain": True}], 900),
        ([usage(900), {"type": "api-request-blob", "message": usage(7)["message"]}], 900),
        ([usage(150_000), {**COMPACTION, "compactMetadata": {"postTokens": 3000}}], 3000),
        ([usage(150_000), COMPACTION, prompt("x" * 400)], 100),
        ([prompt("x" * 4000), reply("y" * 400), {"type": "other", "message": "z" * 999}], 1100),
    ],
)
def test_the_count(tmp_path, records, tokens):
    path = append(tmp_path / "t.jsonl", *records)
    with path.open("a") as file:
        file.write('{"type": "assistant", "message": {"usage": {"input_tokens": 9')
    assert context_tokens(str(path)) == tokens


def test_it_speaks_once_for_each_crossing_and_after_growth(installed, tmp_path):
    def speaks(*records):
        path = append(tmp_path / "t.jsonl", *records)
        return bool(installed.fire("UserPromptSubmit", transcript_path=path).context)

    sizes = (90_000, 90_001, 100_000, 115_000, 116_000, 20_000, 95_000)
    assert [speaks(usage(size)) for size in sizes] == [False, True, False, True, False, False, True]
    assert speaks(COMPACTION, usage(96_000))


def test_the_reminder_reaches_claude_and_ends_with_compaction(installed, home):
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
