"""Squeeze keeps what Claude asked to see, and shortens runs."""

import json
import shlex
import sys

import pytest

import squeeze
from ccsetup.engine.api import Event
from ccsetup.engine.hooks.squeeze.intent import is_exempt
from support import bash, noise

PASSES = "".join(f"tests/test_a.py::test_{n} PASSED [ 50%]\n" for n in range(300))
CRASHING = (17, 340, 555)


def seen(text, command, failed=False, **options):
    payload = {
        "hook_event_name": "PostToolUse",
        "transcript_path": "/project/session.jsonl",
        "failed_command": failed,
        "tool_input": {"command": command},
        "tool_response": {"stdout": text},
    }
    event = Event(payload)
    event.options = {"limit": None, "budget": None, "skip": [], **options}
    event.is_replay = True
    result = squeeze.post_tool_use(event)
    return result.value["stdout"] if result else text


def without_note(text):
    body, _, note = text.rpartition("\n")
    assert "/tool-results/ccsetup-" in note
    return body


def numbered(template, count):
    return "".join(template.format(n=n) + "\n" for n in range(count))


def pods():
    rows = ["NAME                   READY   STATUS             RESTARTS   AGE"]
    for n in range(600):
        state = "1/1     Running            0       "
        if n in CRASHING:
            state = "0/1     CrashLoopBackOff   7 (2m ago)"
        rows.append(f"web-{n:03}-{noise(12, seed=n)}   {state}   {n % 40}d")
    return "\n".join(rows)


def stage_files(repo, count, lines):
    names = [f"src/module {number}.py" for number in range(count)]
    for name in names:
        repo.write(name, numbered(f"line {{n}} of {name}", lines))
    repo.git("add", ".")
    return names


@pytest.mark.parametrize(
    "command",
    [
        "git -C a --no-pager diff main",
        "gh pr diff 3 | head -900",
        "cd src && sed -n '1,900p' a.py | head -500",
        "make | grep -A3 error",
        "npm test; git diff",
        "make && ./report",
        "python -c 'print(1)'",
        "python check_rows.py",
        "pytest --collect-only",
        "make help",
        "./gradlew dependencies",
        "mvn dependency:tree",
        "npm ls",
        "docker compose logs web",
        "go run ./cmd/test",
        "terraform plan",
        "docker exec db psql -c 'select 1'",
        "bun -e 'await test(1)'",
        "./check-rows.sh",
        "make report",
        "make -n build",
        "./gradlew run",
        "echo 'never closed",
    ],
)
def test_a_question_stays_whole(command):
    text = numbered("row {n}: an error", 1400)
    assert seen(text, command) == text
    assert is_exempt(command, "/", [])


@pytest.mark.parametrize(
    "command",
    [
        "make -j4 2>&1 | tail -n 900",
        "uv run --with x python3.12 -m pytest -v | head -400",
        "cd web && CI=1 timeout 60 npx vitest run; echo $?",
        "pnpm --filter web run test:unit",
        "cargo nextest run",
        "./gradlew :app:assembleDebug",
        "mvn -B verify",
        "dotnet test | Select-Object -Last 900",
        "docker compose -f a.yml build",
        "python -m pip install -r a.txt",
        "bash -c 'bun test'",
        "docker compose exec -T web bash -c 'bundle exec rspec'",
        "ssh ci 'cd app && make -j$(nproc)'",
        "sed -i s/a/b/ a.rs && cargo +nightly test",
        "yarn workspace web test",
        "python manage.py test",
        "docker build -t web .",
        "./scripts/run-tests.sh",
        "go test ./... && git add . && git commit -m \"$(cat <<'E'\nFix\nE\n)\"",
    ],
)
def test_a_passing_run_keeps_its_summary(command):
    short = seen(f"{PASSES}300 passed in 1s", command)
    assert "300 passed in 1s" in short
    assert len(short) < 400
    assert not is_exempt(command, "/", [])


@pytest.mark.parametrize("listing", ["git status", "git log --oneline -900", "ls"])
def test_beside_a_listing_a_run_loses_only_its_passes(listing):
    names = numbered("src/file_{n}.py", 300)
    text, command = f"{PASSES}300 passed\n{names}", f"pytest -v && {listing}"
    assert seen(text, command, budget=1000) == text
    short = seen(text, command)
    assert f"300 passed\n{names}" in short
    assert short.count("PASSED") == 1


def test_a_workflows_log_names_each_step_once():
    stamp = "\t2026-02-04T07:14:05.0957177Z "
    lines = numbered("line {n}", 50).splitlines(keepends=True)
    steps = [f"linux\t{step}{stamp}" for step in ("Build", "Test")]
    text = "".join(step + line for step in steps for line in lines)
    expected = "".join(step + "".join(lines) for step in steps)
    assert without_note(seen(text, "gh run view 1 --log-failed")) == expected.rstrip()
    assert seen(text, "gh run view 1 --log | grep line") == text


def test_a_watch_keeps_its_last_refresh():
    refresh = "Refreshing run status every 3 seconds. Press Ctrl+C to quit.\n* test {n}"
    short = seen(f"pushed\n{numbered(refresh, 50)}X test", "git push && gh run watch 1")
    assert without_note(short) == f"pushed\n{refresh.format(n=49)}\nX test"


def test_an_unknown_program_is_a_run_if_it_prints_one():
    assert len(seen(PASSES, "./go.sh")) < 400


@pytest.mark.parametrize("command", ["git --no-pager show", "git -C a -c b=c show HEAD"])
def test_skip_sees_through_gits_own_flags(command):
    text = numbered("line {n}", 9000)
    assert seen(text, command) != text
    assert seen(text, command, skip=["git show"]) == text


def test_a_long_passing_run_keeps_warnings_and_results():
    chatter = numbered("handled request {n}", 300)
    kept = [
        "src/a.ts\n  3:1  warning  Unused name",
        "warning: unused import\n --> src/main.rs:1:5",
        "Preview at https://example.org/42",
        "[main 1a2b3c4] Fix",
    ]
    short = seen(chatter + f"\n{chatter}".join(kept) + f"\n{chatter}0 errors", "make")
    assert all(text in short for text in kept)
    assert len(short) < 1500


LOGGED_ERRORS = numbered("[api] Error: request {n} was refused", 200)


@pytest.mark.parametrize("verdict", [" 9 pass\n 0 fail", "Tests: 9 passed, 9 total", "OK"])
def test_a_passing_verdict_outranks_logged_errors(verdict):
    short = seen(f"{LOGGED_ERRORS}{verdict}", "npm test")
    assert verdict in short
    assert len(short) < 1500


@pytest.mark.parametrize(
    ("command", "before", "verdict"),
    [
        ("npm test | tail -300", "", " 9 pass\n 1 fail"),
        ("npm test | tail -300", "", "1 failed, 9 passed in 1s"),
        ("npm test | tail -300", "", "9 passed\nERROR: coverage is too low"),
        ("make test | tail -300", "FAIL first_suite\n", "9 passed"),
        ("npm run lint; npm test", "", "9 passed"),
    ],
)
def test_a_verdict_that_may_not_be_the_whole_story_hides_nothing(command, before, verdict):
    text = f"{before}{LOGGED_ERRORS}{verdict}"
    assert seen(text, command) == text


def test_a_commit_keeps_its_hash_after_its_hooks_tests():
    created = numbered(" create mode 100644 src/file_{n}.py", 30)
    short = seen(f"{LOGGED_ERRORS}9 passed\n[main 1a2b3c4] Fix\n{created}", "git commit -m Fix")
    assert "[main 1a2b3c4] Fix" in short
    assert len(short) < 1500


@pytest.mark.parametrize("command", ["npm test -- auth", "./test-api.sh", "npm run test:coverage"])
def test_a_short_passing_run_is_summed_up_only_if_it_is_a_whole_suite(command):
    text = numbered("[db] row {n}", 100) + " 9 pass\n 0 fail"
    assert seen(text, command) == text
    assert without_note(seen(text, "npm test")).endswith("hidden]\n 9 pass\n 0 fail")


def test_the_groups_of_passed_tests_are_folded_but_not_that_of_a_failed_one():
    groups = numbered("\n  Group {n}\n    method\n      \u2714 works\n      \u2714 still works", 30)
    failure = "\n  Broken\n    method\n      1) fails\n"
    short = seen(groups + failure + groups, "mocha", failed=True)
    assert failure in short
    assert len(short) < 600


@pytest.mark.parametrize(
    ("progress", "failure"),
    [
        ("@shop/lib{n}:build: cache hit, replaying logs {n}f", "cache miss, and no row for id 7"),
        ("@shop/lib{n}:build: $ tsc -p tsconfig.json", "README.md:12: $ npm start"),
        ("docs:build: 10:00:01   \u251c\u2500 /p{n}/index.html (+3ms)", "docs:build: /x is broken"),
        ("hook {n}..............Passed", "mypy..............Failed"),
        ("hook {n}....(no files to check)Skipped", "mypy..............Failed"),
    ],
)
def test_a_task_runners_progress_is_folded_around_a_failure(progress, failure):
    steps = numbered(progress, 40)
    short = seen(f"{steps}{failure}\n{steps}", "npm run verify", failed=True)
    assert f"\n{failure}\n" in short
    assert len(without_note(short)) < 300


def test_a_repeated_block_is_shown_once():
    stack = numbered("    at step{n} (lib/runner.js:1)", 20)
    short = seen(f"FAIL one\n{stack}FAIL two\n{stack}2 failed", "jest", failed=True)
    repeat = "    at step0 (lib/runner.js:1)\n[... lines 24-42 hidden: a repeat of lines 3-21]"
    assert without_note(short) == f"FAIL one\n{stack}FAIL two\n{repeat}\n2 failed"


@pytest.mark.parametrize(
    ("command", "finding"),
    [
        ("ruff check . | head -200", "src/a{n}.py:1:1: F401 `os` imported but unused"),
        ("npm run format:check | tail -200", "Would reformat: src/a{n}.ts"),
        ("npx eslint .", "src/a{n}.ts\n  3:1  warning  Unexpected any"),
    ],
)
def test_a_linters_findings_stay_though_none_is_called_an_error(command, finding):
    text = numbered(finding, 150)
    assert seen(text, command) == text


def test_what_a_chosen_test_prints_stays():
    printed = numbered("    state {n}", 300)
    assert printed in seen(PASSES + printed, "pytest -s -k one")


def test_a_failure_is_found_where_a_pipe_hides_the_status():
    cause = "FAILED test_b - assert 1 == 2\n  left: one"
    chatter = numbered("handled request {n}", 600)
    assert cause in seen(f"{chatter}{cause}\n{chatter}", "pytest 2>&1 | tail -n 2000")


def test_a_failed_question_is_digested_only_past_what_claude_code_shows_of_it():
    text = numbered("line {n}", 2000)
    assert seen(text[:9000], "git log; false", failed=True) == text[:9000]
    assert "line 1999" in without_note(seen(text, "git log; false", failed=True))
    assert seen(text, "diff a b", failed=True) == text


def test_only_a_lock_files_hunks_leave_a_diff(repo):
    repo.write("package-lock.json", numbered('"package-{n}": "1.0"', 3000))
    stage_files(repo, count=3, lines=100)
    diff, source = repo.git("diff", "--cached"), repo.git("diff", "--cached", "src")
    short = seen(diff, "git diff --cached")
    assert source in short
    assert "hidden: +3000 -0" in short
    assert "package-7" in seen(diff[:20_000], "git diff --cached package-lock.json")
    assert seen(diff[:20_000], "git diff --cached", limit=20_000) == diff[:20_000]


def review_comments(count):
    links = {"followers_url": "https://api.github.com/u", "avatar_url": "https://a.example/1"}
    comment = {
        "url": "https://api.github.com/c/1",
        "html_url": "https://github.com/o/r/pull/1",
        "user": {"login": "reviewer", **links},
        "diff_hunk": "@@ -0,0 +1,90 @@\n" + numbered("+line {n}", 90).rstrip(),
        "reactions": {"total_count": 0, "+1": 0},
        "body": "Why é? " * 40,
    }
    return [{"id": n, **comment} for n in range(count)]


def test_a_review_loses_its_links_and_is_still_json():
    comments = review_comments(30)
    text = json.dumps(comments)
    short = json.loads(without_note(seen(text, "gh api repos/o/r/pulls/1/comments")))
    assert [each["body"] for each in short] == [each["body"] for each in comments]
    assert list(short[0]) == ["id", "html_url", "user", "diff_hunk", "body"]
    assert short[0]["user"] == {"login": "reviewer"}
    assert short[0]["diff_hunk"].endswith("+line 88\n+line 89")


@pytest.mark.parametrize("command", ["gh api a --jq .", "cat a.json", "curl localhost:3000"])
def test_links_that_may_be_wanted_stay(command):
    text = json.dumps(review_comments(10))
    assert seen(text, command) == text


def test_an_answer_is_not_cut_to_meet_a_budget():
    text = json.dumps(review_comments(10))
    assert seen(text, "gh api a", budget=1000) == text


@pytest.mark.parametrize("flags", ["-uall", "-uall --short", "-uall --porcelain=v2"])
def test_git_status_counts_only_crowded_untracked_folders(repo, flags):
    repo.write("kept.txt", "a")
    repo.commit().write("kept.txt", "b")
    repo.write("src/new.py", "")
    for number in range(200):
        repo.write(f"{'build/cache' if number % 4 else 'coverage'}/file_{number}.json", "")
    output = repo.spawn("git", "status", *flags.split()).out
    short = without_note(seen(output, f"git status {flags}"))
    for text in ("kept.txt", "src/new.py", "build/cache/ 150", "coverage/ 50"):
        assert text in short


def test_a_digest_of_a_diff_names_every_file(repo):
    names = stage_files(repo, count=60, lines=50)
    short = seen(repo.git("diff", "--cached"), "git diff --cached")
    assert all(f"{name} +50 -0\n@@ -0,0 +1,50 @@\n+line 0 of {name}" in short for name in names)


DIGESTS = {
    "hits": (
        "".join(numbered(f"src/file_{file}.py:{{n}}:    call()", 40) for file in range(50)),
        [f"src/file_{file}.py (40)\n  0:    call()" for file in range(50)],
    ),
    "paths": (
        numbered("./a/b/file_{n}.txt", 3000) + "./c/lone.txt\n",
        ["./a/b/ (3,000)", "./c/ (1)\n  lone.txt"],
    ),
    "table": (pods(), ["NAME", "Running (597)", *(f"web-{n:03}-" for n in CRASHING)]),
    "commits": (
        numbered(
            f"commit {'a' * 40}\nAuthor: A\nDate: now\n\n    Fix {{n}}\n\n    {'x' * 99}\n", 200
        ),
        ["aaaaaaaaaaaa Fix 0\n", "aaaaaaaaaaaa Fix 199\n"],
    ),
    "json": (
        json.dumps([{"id": n, "up": n != 321, "log": "x" * 900} for n in range(500)]),
        ['{"id":0,', '{"id":321,"up":false', "of 500 items"],
    ),
    "prose": (numbered("Sentence {n}.", 5000), ["Sentence 0.", "Sentence 4999."]),
}


@pytest.mark.parametrize("shape", DIGESTS)
def test_a_digest_follows_the_shape_and_keeps_a_budget(shape):
    text, expected = DIGESTS[shape]
    short = seen(text, "./query")
    assert [each for each in expected if each not in short] == []
    assert len(short) <= 8000
    for budget in (500, 2000):
        assert len(seen(text, "./query", budget=budget)) <= budget


def test_in_claude_code(installed):
    installed.commit()
    stage_files(installed, count=8, lines=70)
    installed.write("pods.txt", pods())
    tests = "import pytest\n@pytest.mark.parametrize('n', range(300))\ndef test_a(n): pass\n"
    installed.write("test_a.py", tests)
    installed.write("test_b.py", "def test_b():\n    assert [1, 2] == [1, 3]\n")
    installed.write("old.txt", numbered("old line {n}", 600))
    installed.write("new.txt", numbered("new line {n}", 600))
    run_tests = f"{shlex.quote(sys.executable)} -m pytest -v"
    turn = installed.claude().run(
        bash("git diff --cached"),
        bash("git grep -n line src"),
        bash("diff old.txt new.txt"),
        bash("git diff --no-index old.txt new.txt"),
        bash("cat pods.txt"),
        bash(f"{run_tests} test_a.py | tail -n 500"),
        bash(run_tests),
        allow="Bash",
    )
    diff, hits, plain_diff, unindexed_diff, table, passing, failing = turn.results
    assert installed.git("diff", "--cached").strip() in diff
    assert installed.git("grep", "-n", "line", "src").strip() in hits
    assert plain_diff.count("new line") == unindexed_diff.count("new line") == 600
    assert all(f"web-{n:03}-" in table for n in CRASHING)
    assert "300 passed" in passing
    assert "At index 1 diff: 2 != 3" in failing
    assert "1 failed, 300 passed" in failing
    assert max(len(passing), len(failing)) < 2500
