"""Each formatter is the real program. Those that are not installed are skipped, but for ruff."""

import re
import shutil

import pytest

from ccsetup.claude.model import Use
from support import needs

# The configuration, the file, its unformatted text, and text that does not parse.
FORMATTERS = {
    "ruff": ({"ruff.toml": ""}, "a.py", "x=1\n", "def (\n"),
    "black": ({"pyproject.toml": "[tool.black]\n"}, "a.py", "x=1\n", "def (\n"),
    "prettier": ({".prettierrc": "{}"}, "a.ts", "let x=1\n", "let (\n"),
    "biome": ({"biome.json": "{}"}, "a.ts", "let x=1\n", "let (\n"),
    "gofmt": ({"go.mod": "module a\n"}, "a.go", "package a\nvar x=1\n", "func (\n"),
    "rustfmt": ({"Cargo.toml": 'edition = "2021"\n'}, "a.rs", "async fn a(){}\n", "fn (\n"),
    "shfmt": ({".editorconfig": "[*.sh]\nshell_variant = bash\n"}, "a.sh", "a|b\n", "if (\n"),
    "just": ({}, "justfile", "x:='1'\n", "a b (\n"),
    "pg_format": ({".pg_format": ""}, "a.sql", "select a,b from c;\n", None),
}
IGNORING = {
    "ruff": {"ruff.toml": 'exclude = ["gen"]\n'},
    "black": {"pyproject.toml": "[tool.black]\nextend-exclude = '/gen/'\n"},
    "prettier": {".prettierignore": "gen\n"},
    "biome": {"biome.json": '{"files": {"includes": ["**", "!gen"]}}'},
    "shfmt": {".editorconfig": "[*.sh]\nshell_variant = bash\n[gen/**]\nignore = true\n"},
    "rustfmt": {".gitignore": "gen\n"},
}


def each_of(names):
    marked = [pytest.param(name, marks=() if name == "ruff" else needs(name)) for name in names]
    return pytest.mark.parametrize("name", marked)


@pytest.fixture
def project(repo):
    return repo.new("format-check")


def edited(project, name, text=None, **more):
    path = project / name if text is None else project.write(name, text)
    return project.fire("PostToolUse", tool_name="Edit", tool_input={"file_path": path}, **more)


@each_of(FORMATTERS)
def test_a_fault_is_reported_with_a_command_that_fixes_it(project, name):
    configuration, file, unformatted, broken = FORMATTERS[name]
    file = f"it's $here/{file}"
    for path, text in configuration.items():
        project.write(path, text)
    project.write(file, unformatted)
    before = project.snapshot()
    said = edited(project, file, cwd=".claude").context
    assert f"is not formatted as {name} would" in said
    assert project.snapshot() == before
    project.spawn("sh", "-c", re.search("This fixes it: (.+)", said)[1], cwd=".claude")
    assert edited(project, file).out == ""
    if broken:
        said = edited(project, file, broken).context
        assert "syntax error" in said
        assert "This fixes it" not in said


@each_of(IGNORING)
def test_ignored_files_are_not_checked(project, name):
    configuration, file, unformatted, _ = FORMATTERS[name]
    for path, text in {**configuration, **IGNORING[name]}.items():
        project.write(path, text)
    assert edited(project, f"gen/{file}", unformatted).out == ""
    assert edited(project, f"src/{file}", unformatted).out


def test_only_formatters_that_the_repository_chose(project, tmp_path):
    assert edited(project, "a.py", "x=1\n").out == ""
    project.tune({"format-check": {"formatters": ["ruff"]}})
    assert edited(project, "a.py").out
    assert edited(project, "../elsewhere.py", "x=1\n").out == ""


def test_the_repositorys_own_copy_comes_first_and_a_missing_one_is_told_once(project):
    project.write("ruff.toml", "")
    env = {"PATH": str(project / "bin")}
    (project / "bin").mkdir()
    (project / "bin/sh").symlink_to("/bin/sh")
    edited(project, "a.py", "x = 1\n")  # Finds Python while PATH is whole.
    missing = edited(project, "a.py", "x=1\n", env=env)
    assert "not installed" in missing.context
    assert "not installed" in missing.json["systemMessage"]
    assert edited(project, "a.py", env=env).out == ""
    (project / ".venv/bin").mkdir(parents=True)
    (project / ".venv/bin/ruff").symlink_to(shutil.which("ruff"))
    assert f"{project / '.venv/bin/ruff'} format" in edited(project, "a.py").context


def test_entries_of_ones_own_share_one_message(project):
    compare = {"name": "spaces", "check": ["git", "stripspace"], "compare": True}
    slow = {"name": "slow", "check": ["sleep", "600"]}
    entries = [{"files": ["*.py"], "fix": ["tidy", "{file}"], **each} for each in (compare, slow)]
    project.tune({"format-check": {"custom": entries, "timeout": 1}}).write("ruff.toml", "")
    said = edited(project, "a.py", "x=1  \n").context
    assert said.count("[FORMAT-CHECK]") == 1
    for text in ("as ruff would", "as spaces would", "-x=1  \n+x=1", "slow did not finish"):
        assert text in said


def test_claude_gets_the_finding_and_its_next_edit_still_matches(project):
    project.write("ruff.toml", "")
    path = str(project / "a.py")
    turn = project.claude().run(
        Use("Write", {"file_path": path, "content": "x=1\n"}),
        Use("Edit", {"file_path": path, "old_string": "x=1", "new_string": "x = 1"}),
    )
    assert turn.seen.count(f"This fixes it: ruff format {path}") == 1
    assert project.read("a.py") == "x = 1\n"
