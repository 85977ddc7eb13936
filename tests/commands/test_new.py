import json
import os
import re
import shlex
import sys

import pytest

from ccsetup.repo.detection import detect
from ccsetup.repo.target import ANSWERS, SCRIPTS, SECOND_ANSWERS, SETTINGS, TUNING
from support import GUARD, GUARDS_EVENTS, USERS_SETTINGS, Repository, without_ours

DEFAULTS = ["squeeze", "redact", "guard", "undo", "context-watch", "stop-check"]


def test_defaults_in_a_repository_with_no_commit(repo, stock):
    said = repo.run("new", "--yes", "--template", stock.root).out
    assert repo.answers["hooks"] == DEFAULTS
    assert repo.answers["_commit"] == stock.git("describe", "--always")
    assert "known only by a local path" in said
    assert "ccsetup test" in said
    assert not (repo / TUNING).exists()
    assert str(repo.root) not in repo.read(SETTINGS)


def test_only_chosen_hooks_are_rendered_and_wired(repo):
    repo.new("guard")
    scripts = {path.name for path in (repo / SCRIPTS).glob("*.py")}
    assert scripts == {"dispatch.py", "guard.py"}
    assert repo.wired_events == GUARDS_EVENTS


def test_a_folder_that_does_not_exist_yet(tmp_path, stock):
    Repository(tmp_path, stock).new("guard", "later/on")
    assert (tmp_path / "later/on" / SCRIPTS / "guard.py").exists()


def test_from_a_subfolder_it_sets_up_the_root(repo, stock):
    Repository(repo.write("src/a.txt", "").parent, stock).new("guard")
    assert (repo / ANSWERS).exists()
    assert not (repo / "src/.claude").exists()


def test_set_writes_only_overrides(repo):
    repo.new("all", "--set", "squeeze.limit=5000", "--set", "stop-check.command=make a='b c'")
    tuning = json.loads(repo.read(TUNING))
    assert (repo / ".claude" / tuning.pop("$schema")).exists()
    assert tuning == {"squeeze": {"limit": 5000}, "stop-check": {"command": "make a='b c'"}}


def test_dry_run_prints_the_diff(repo, stock):
    said = repo.refuses("new", "--dry-run", "--template", stock.root, status=0)
    assert f"+++ b/{SETTINGS}" in said


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no terminal"),
        (["--hooks", "sqeeze"], "did you mean squeeze?"),
        (["--set", "squeeze.limt=1"], "did you mean squeeze.limit?"),
        (["--set", "squeeze.limit=1"], "must be from 500"),
        (["--set", "squeeze.limit"], "KEY=VALUE"),
        (["--yes", "--ref", "v9"], "has no version v9"),
        (["--yes", "--template", "nowhere"], "cannot be reached"),
        (["--yes", "--template", "https://me:word@127.0.0.1/t.git"], "credential helper"),
    ],
)
def test_bad_input_changes_nothing(repo, stock, words, message):
    assert message in repo.refuses("new", "--template", stock.root, *words)


def test_a_second_run_points_to_the_right_command(repo):
    repo.new("guard")
    assert "already set up" in repo.refuses("new", "--hooks", "guard", status=0)
    assert "ccsetup add" in repo.refuses("new", "--hooks", "all")


def test_another_templates_answers_are_left_alone(repo, template):
    theirs = "_src_path: gh:someone/else\n_commit: v1\n"
    repo.write(ANSWERS, theirs)
    repo.new("guard", template=template).commit()
    template.fix()
    repo.copier("update", "-a", SECOND_ANSWERS)
    assert repo.read(ANSWERS) == theirs
    assert repo.read(GUARD).startswith("# A fix.")
    repo.run("status", "--check")


def test_a_linked_settings_file_stays_a_link_and_keeps_its_mode(repo):
    real = repo.write("shared/settings.json", USERS_SETTINGS)
    real.chmod(0o640)
    (repo / ".claude").mkdir()
    (repo / SETTINGS).symlink_to("../shared/settings.json")
    repo.new("guard")
    assert os.readlink(repo / SETTINGS) == "../shared/settings.json"
    assert real.stat().st_mode & 0o777 == 0o640
    assert without_ours(repo.settings) == without_ours(USERS_SETTINGS)
    assert repo.wired_events == GUARDS_EVENTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n  // mine\n  "a": 1\n}', "line 2, column 3: JSON has no comments"),
        ('{"a": [1,]}', "trailing comma"),
        ("{\n<<<<<<< HEAD\n}", "line 2, column 1: a merge left a conflict marker"),
        ('{"a": NaN}', "line 1, column 7: JSON has no NaN"),
        ("[]", "must hold a JSON object"),
        ('{"hooks": []}', "line 1, column 11: `hooks` must be an object"),
        ('{"hooks": {"PreToolUse": {"a": 1}}}', "`hooks.PreToolUse` must be a list"),
        ("{}".encode("utf-16"), "not UTF-8"),
        (b" " * 5_000_001, "larger than 5 MB"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_invalid_settings_are_refused(repo, stock, text, message):
    (repo / ".claude").mkdir()
    path = repo.write(SETTINGS, text)
    before = path.read_bytes()
    assert message in repo.run("new", "--hooks", "guard", "--template", stock.root, status=2).err
    assert path.read_bytes() == before
    assert sorted(os.listdir(repo.root)) == [".claude", ".git"]
    assert os.listdir(repo / ".claude") == ["settings.json"]


def test_a_file_in_the_way_is_not_overwritten(repo, stock):
    repo.write(GUARD, "mine\n")
    assert "guard.py" in repo.refuses("new", "--hooks", "guard", "--template", stock.root, status=1)


def test_a_formatter_turns_format_check_on(repo, stock):
    repo.write("pyproject.toml", "[tool.ruff.format]\n[tool.pytest.ini_options]\n")
    said = repo.run("new", "--yes", "--template", stock.root).out
    assert "format-check" in repo.answers["hooks"]
    assert "config set stop-check.command 'pytest -q'" in said


@pytest.mark.parametrize(
    ("present", "formatters", "check"),
    [
        ({}, [], None),
        ({"pyproject.toml": "\ufeff[tool.black]\r\n"}, ["black"], None),
        ({"pytest.ini": "", "uv.lock": ""}, [], "uv run pytest -q"),
        ({"package.json": {"scripts": {"test": "vitest"}}, "yarn.lock": ""}, [], "yarn test"),
        ({"package.json": {"scripts": {"test": "echo Error: no test specified"}}}, [], None),
        ({"packages/web/.prettierrc": ""}, ["prettier"], None),
        ({"node_modules/.prettierrc": ""}, [], None),
        ({"Cargo.toml": "[workspace]\n"}, ["rustfmt"], "cargo test --workspace"),
        ({"go.mod": "module a\n"}, ["gofmt"], "go test ./..."),
        ({"Makefile": "test:\n\ttrue\n"}, [], "make test"),
    ],
)
def test_detection(repo, present, formatters, check):
    for name, content in present.items():
        repo.write(name, content)
    found = detect(repo.root)
    assert (found.formatters, found.check) == (formatters, check)


def test_a_broken_manifest_is_named_and_skipped(repo, stock):
    repo.write("Cargo.toml", "[package\n")
    assert "Cargo.toml, line 1" in repo.run("new", "--yes", "--template", stock.root).out


def test_plain_copier_renders_the_same_files(repo, stock, tmp_path):
    plain = Repository(tmp_path / "plain", stock).init()
    for each in (repo, plain):
        each.write(SETTINGS, USERS_SETTINGS)
    repo.run("new", "--yes", "--template", stock.root)
    plain.copier("copy", "--overwrite", stock.root, ".")
    assert plain.snapshot() == repo.shared_files()


def test_help_imports_nothing_heavy(repo):
    imported = repo.spawn(sys.executable, "-X", "importtime", "-m", "ccsetup", "--help").err
    names = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "argparse" in names
    assert not names & {"copier", "questionary", "rich", "tomlkit"}


def test_with_nobody_to_ask_the_proposals_are_given_as_commands(repo):
    repo.write("uv.lock", "")
    said = repo.run("new", "--hooks", "protect", "--template", repo.template.root).out
    repo.write(TUNING, "{")  # No obstacle to adding a hook.
    said += repo.run("add", "session-start").out
    (repo / TUNING).unlink()
    for command in re.findall(r"ccsetup (config set .*)", said):
        repo.run(*shlex.split(command))
    tuning = json.loads(repo.read(TUNING))
    assert tuning["session-start"] == {"setup": "uv sync"}
    assert tuning["protect"] == {"paths": ["uv.lock"], "branches": ["main"]}


@pytest.mark.parametrize("ignored", ["", ".claude/"])
def test_it_ends_with_the_line_that_stages_all_that_it_wrote(repo, ignored):
    repo.write(".gitignore", ignored)
    repo.write("cspell.json", "{}")
    repo.commit().write(".claude/notes.md", "Mine.")
    words = ("--hooks", "redact,guard", "--set", "guard.publish=ask")
    before = set(repo.snapshot())
    said = repo.run("new", *words, "--template", repo.template.root).out
    repo.spawn("sh", "-ec", re.search(r"(?m)^cd .*\ngit add .*", said)[0], cwd="..")
    staged = repo.git("diff", "--cached", "--name-only").splitlines()
    assert set(staged) == set(repo.shared_files()) - before
    assert "- guard: Stop commands that destroy work\n" in said
    assert "verifies the scripts and engine.zip" in said
