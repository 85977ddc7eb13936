import os
import random
import re
import sys
from pathlib import Path

from ccsetup.agents.claude.driver import text_of
from ccsetup.agents.claude.model import Use
from ccsetup.engine.excerpt.shorten import shorten
from ccsetup.engine.hooks.squeeze import storage
from ccsetup.engine.hooks.squeeze.choice import shortened
from ccsetup.engine.system.bounded import MOST_BYTES, UNREAD_MARK, read_text
from support import bash, noise, secret, untagged

FAILURE = "src/parser.c:41:7: error: expected ';' before 'return'"
LOG = "".join(f"Compiling module {n}\n" + f"{FAILURE}\n" * (n == 2500) for n in range(4000))
GAP = re.compile(r"\[\.\.\. lines? (\d+)(?:-(\d+))? hidden(?:, (\d+) with failures)?\]")


def saved_path(text):
    return re.search(r" in (/.+\.txt)\]", text)[1]


def test_claude_gets_the_failure_and_the_true_end_and_can_read_the_rest(installed):
    installed.write("build.log", f"{secret()}\n{LOG}the true end\n")

    def read_the_saved_file(request):
        return Use("Read", {"file_path": saved_path(text_of(request["messages"])), "limit": 3})

    turn = installed.claude().run(bash("grep . build.log"), read_the_saved_file, allow="Bash")
    short, saved = turn.results
    assert len(short) <= 4000
    assert all(text in short for text in ("Compiling module 0", FAILURE, "the true end"))
    assert "[REDACTED:github-token]\n" in untagged(saved)
    assert secret() not in turn.seen


def test_the_limit_the_budget_and_the_shape(installed):
    installed.tune({"squeeze": {"limit": 2000, "budget": 1000}})
    assert installed.after_bash(LOG[:2000]).out == ""
    done = installed.after_bash(LOG[:2001], response={"stderr": "fatal: no", "extra": [1]})
    assert len(done.stdout) <= 1000
    assert "fatal: no" in done.stdout
    rest = {"stderr": "", "interrupted": False, "isImage": False, "extra": [1]}
    assert done.specific["updatedToolOutput"] == {"stdout": done.stdout, **rest}
    assert Path(saved_path(done.stdout)).read_text() == LOG[:2001] + "\nfatal: no"


def test_where_nothing_can_be_saved_no_path_is_promised(installed):
    done = installed.after_bash(LOG, transcript_path=installed.write("a-file", "") / "t.jsonl")
    assert done.stdout.endswith("rerun with a filter for more]")


def random_log(chance):
    kinds = ["ok test_{n}", "FAILED test_{n} - assert 1 == 2", "    at f (a.js:{n})", "é{n}", "{x}"]
    weights = [chance.random() ** 3 for _ in kinds]
    return [
        line.format(n=n, x=noise(chance.randrange(100), seed=n) + str(n))
        for n, line in enumerate(chance.choices(kinds, weights, k=chance.randrange(1, 600)))
    ]


def test_kept_lines_are_verbatim_and_in_order_and_gaps_account_for_the_rest():
    for seed in range(80):
        chance = random.Random(seed)
        lines, budget = random_log(chance), chance.choice([400, 1000, 4000])
        text = "\n".join(lines)
        short, at = shorten(text, budget), 0
        assert len(short) <= min(budget, len(text)), seed
        for line in short.split("\n"):
            if gap := GAP.fullmatch(line):
                assert int(gap[1]) == at + 1, seed
                at = int(gap[2] or gap[1])
            else:
                assert line == lines[at], seed
                at += 1
        assert at == len(lines), seed


def test_any_text_keeps_the_budget():
    pieces = ["\n", "\r", "\x1b[31m", "x" * 700, "error: ", "\n\n\n", "{", "é", "same\n" * 40, "\b"]
    for seed in range(150):
        chance = random.Random(seed)
        text, budget = "".join(chance.choices(pieces, k=300)), chance.choice([500, 4000])
        for command in ("make", "git diff"):
            short = shortened(text, command, "/saved.txt", budget)
            assert short is None or len(short) <= budget, seed


def test_more_failures_than_room_are_counted():
    short = shorten("".join(f"ok {n}\nFAILED test_{n}\n" for n in range(2000)), 4000)
    named, counted = short.count("FAILED"), sum(int(gap[3] or 0) for gap in GAP.finditer(short))
    assert named > 100
    assert named + counted == 2000


def test_colour_redraws_and_repeats():
    text = "\x1b[31merror\x1b[0m: a\n10%\r50%\r100%\r\n" + "again and again\n" * 500
    assert (
        shorten(text, 500) == "error: a\n100%\nagain and again\n[the line above, 500 times in all]"
    )


def test_one_enormous_line():
    short = shorten("start " + "x" * 500_000 + " error: the cause " + "y" * 500_000 + " end", 4000)
    assert len(short) <= 4000
    assert re.fullmatch(r"start x+ \[.*error: the cause.*\] y+ end", short)


def test_real_pytest_output(repo):
    passing = "import pytest\n@pytest.mark.parametrize('n', range(400))\ndef test_a(n): print(n)\n"
    repo.write("test_it.py", f"{passing}def test_b():\n    assert [1, 2] == [1, 3]\n")
    output = repo.spawn(sys.executable, "-m", "pytest", "-v", "-rA", status=1).out
    short = shorten(output, 3800)
    assert len(output) > 30_000
    for text in ("At index 1 diff: 2 != 3", "test_it.py:5: AssertionError", "1 failed, 400 passed"):
        assert text in short


def test_past_the_stated_size_only_the_ends_are_read(tmp_path):
    (tmp_path / "huge").write_bytes(b"first\n" + b"middle\n" * (MOST_BYTES // 6) + b"last\n")
    with (tmp_path / "huge").open("rb") as file:
        text = read_text(file)
    assert len(text) < MOST_BYTES
    assert (text[:6], text[-5:], text.count(UNREAD_MARK)) == ("first\n", "last\n", 1)


def test_saved_output_is_bounded_and_other_files_stay(tmp_path):
    folder = tmp_path / "session/tool-results"
    storage.save(str(folder / "ccsetup-0ddddddd.txt"), "a")
    (folder / "claudes-own.txt").touch()
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    storage.save(str(folder / "ccsetup-eeeeeeee.txt"), "a")
    assert sorted(os.listdir(folder)) == ["ccsetup-eeeeeeee.txt", "claudes-own.txt"]
    for number in range(205):
        storage.save(str(folder / f"ccsetup-{number:08}.txt"), "a")
    assert len(os.listdir(folder)) == 201
