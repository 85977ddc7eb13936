import re
import shutil
import sys

import pytest

from ccsetup.engine.excerpt.shorten import shorten
from ccsetup.engine.excerpt.signals import kind_of

BUDGET = 3800
GAP = re.compile(r"\[\.\.\. lines? (\d+)(?:-(\d+))? hidden(?:, (\d+) with failures)?\]")
# What a build prints after its failure, when it keeps going.
AFTERMATH = "".join(f"archived {'abcdefg'[n % 7] * (n % 40)} part {n}\n" for n in range(900))
USE_AFTER_FREE = """#include <stdlib.h>
char *make_buffer(void) { return malloc(8); }
void release(char *p) { free(p); }
int peek(char *p) { return p[1]; }
int main(void) { char *p = make_buffer(); release(p); return peek(p); }
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def output_of(repo, command):
    return repo.spawn("sh", "-c", f"({command}) 2>&1; true").out


def amid_a_build(output):
    return shorten(AFTERMATH + output + AFTERMATH, BUDGET)


@needs("gcc")
def test_a_sanitizer_report_keeps_all_three_stacks(repo):
    repo.write("a.c", USE_AFTER_FREE)
    output = output_of(repo, "gcc -g -fsanitize=address a.c && ./a.out")
    if "heap-use-after-free" not in output:
        pytest.skip("AddressSanitizer does not run here")
    short = amid_a_build(output)
    for text in ("READ of size 1", "in peek", "in release", "in make_buffer", "SUMMARY"):
        assert text in short


@needs("gcc")
def test_an_odd_diagnostic_among_many_keeps_its_excerpt(repo):
    functions = [f"int f{n}(void) {{ int spare_{n}; return 0; }}\n" for n in range(120)]
    odd = "int g(int a, unsigned b) { return a < b; }\n"
    repo.write("a.c", "".join([*functions[:60], odd, *functions[60:]]))
    short = amid_a_build(output_of(repo, "gcc -Wall -Wextra -Werror -c a.c"))
    for text in ("sign-compare", odd, "int spare_0;"):
        assert text in short


def test_each_kind_of_test_failure_comes_before_more_of_one_kind(repo):
    alike = [f"def test_{'n' * n}():\n    assert {n} == -1\n" for n in range(1, 61)]
    odd = "def test_odd():\n    palette = {}\n    palette['colour']\n"
    repo.write("test_it.py", "".join([*alike[:30], odd, *alike[30:]]))
    short = shorten(repo.spawn(sys.executable, "-m", "pytest", status=1).out, BUDGET)
    for text in ("assert 1 == -1", "palette = {}", "KeyError: 'colour'", "61 failed"):
        assert text in short


@pytest.mark.parametrize("stamp", ["", "#12 3.41 ", "test\tRun\t2025-01-02T03:04:05.678Z "])
def test_a_traceback_is_kept_whole(repo, stamp):
    calls = [f"def step_{n}():\n    step_{n + 1}()\n" for n in range(12)]
    repo.write("a.py", "".join(calls) + "step_0()\n")
    output = output_of(repo, f"'{sys.executable}' a.py")
    assert "NameError" in output
    output = "".join(stamp + line for line in output.splitlines(keepends=True))
    assert output in amid_a_build(output)


def test_warnings_are_the_cause_only_when_the_log_makes_them_errors():
    warning = "Shop.java:7: warning: [rawtypes] found raw type: List\n    List items;\n    ^\n"
    log = f"{AFTERMATH}{warning}{AFTERMATH}"
    assert warning in shorten(f"{log}error: warnings found and -Werror specified\n", BUDGET)
    assert "rawtypes" not in shorten(f"{log}error: no space left\n", BUDGET)


def test_the_failed_step_outranks_errors_in_a_later_step_that_passed():
    failed = "$ ./verify\nthe checksum is stale\nThe command exited with 1.\n"
    harmless = "".join(f"error: retrying {'m' * n} {'x' * 30}\n" for n in range(90))
    log = f"{AFTERMATH}{failed}$ ./upload\n{harmless}The command exited with 0.\n"
    assert failed in shorten(log, BUDGET)


def test_a_test_that_speaks_of_status_0_does_not_pass_its_step():
    report = "not ok 1 - starts\n  the server printed\n  port taken\n  wanted exit code 0\n"
    assert report in amid_a_build(f"$ run-tests\n{report}")


def test_spare_room_is_not_filled_with_passing_tests():
    passing = "".join(f"test case_{n} ... ok\n" for n in range(500))
    short = shorten(f"{passing}test odd ... FAILED\n{passing}1 failed\n", BUDGET)
    assert "test odd ... FAILED" in short
    assert len(short) < 500


def test_a_log_too_long_to_rate_keeps_its_failure_its_line_numbers_and_its_counts():
    lines = [f"Compiling {n}" for n in range(40_000)]
    lines[1000:15_000:100] = [f"FAILED test_{n}" for n in range(140)]
    lines[17_050] = "error: the disk is full"
    short = shorten("\n".join(lines), BUDGET)
    at = 0
    for line in short.split("\n"):
        if gap := GAP.fullmatch(line):
            assert int(gap[1]) == at + 1
            at = int(gap[2] or gap[1])
        else:
            assert line == lines[at]
            at += 1
    assert at == len(lines)
    assert "the disk is full" in short
    assert short.count("FAILED") + sum(int(gap[3] or 0) for gap in GAP.finditer(short)) == 140


@pytest.mark.parametrize("text", ["", "\n", "one line", "a\n\nb"])
def test_what_fits_is_unchanged(text):
    assert shorten(text, BUDGET) == text.removesuffix("\n")


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("WARNING: ThreadSanitizer: data race (pid=7)", "failure"),
        ("a.c:3:9: runtime error: signed integer overflow", "failure"),
        ("  3:7  error  'a' is never used  no-unused-vars", "failure"),
        ("a.py:3:1: F401 `os` imported but unused", "failure"),
        ("\u2713 throws TypeError: on a bad name", "routine"),
        ("a.c:3:9: warning: unused variable", "warning"),
        ("a.py:3: module not found.", "trouble-at-place"),
        ("permission denied.", "trouble"),
        ("wrote src/errors.py with 0 errors", ""),
    ],
)
def test_kinds_of_line(line, kind):
    assert kind_of(line) == kind
