"""Each formatter is the real program. Those that are not installed are skipped, but for ruff."""

import re
import shutil

import pytest

from ccsetup.agents.claude.model import Say, Use
from ccsetup.engine.hooks.format_check.choice import choose, is_configured_in
from ccsetup.engine.hooks.format_check.formatters import FORMATTERS as KNOWN
from ccsetup.engine.hooks.format_check.tasks import style_in_tasks
from ccsetup.engine.toolchain.edited import EditedFile
from support import Folder, needs

# The configuration, the file, its unformatted text, and text that does not parse.
FORMATTERS = {
    "ruff": ({"ruff.toml": "[format]\n"}, "a.py", "x=1\n", "def (\n"),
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
    "ruff": {"ruff.toml": 'exclude = ["gen"]\n[format]\n'},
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
    project.write("ruff.toml", "[format]\n")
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
    project.tune({"format-check": {"custom": entries, "timeout": 1}}).write(
        "ruff.toml", "[format]\n"
    )
    said = edited(project, "a.py", "x=1  \n").context
    assert said.count("[FORMAT-CHECK]") == 1
    for text in ("as ruff would", "as spaces would", "-x=1  \n+x=1", "slow did not finish"):
        assert text in said


def test_claude_gets_the_finding_and_its_next_edit_still_matches(project):
    project.write("ruff.toml", "[format]\n")
    path = str(project / "a.py")
    turn = project.claude().run(
        Use("Write", {"file_path": path, "content": "x=1\n"}),
        Use("Edit", {"file_path": path, "old_string": "x=1", "new_string": "x = 1"}),
    )
    assert turn.seen.count(f"This fixes it: ruff format {path}") == 1
    assert project.read("a.py") == "x = 1\n"


def pre_commit(*hooks, top=""):
    return top + "repos:\n- repo: local\n  hooks:\n" + "".join(f"  - {{{h}}}\n" for h in hooks)


def chosen(tmp_path, files, name):
    """The formatter for `name`, and its hook's options, as one line."""
    folder = Folder(tmp_path / "chosen")
    for path, text in {**files, name: ""}.items():
        folder.write(path, text)
    file = EditedFile(str(folder / name), str(folder.root))
    choices = choose(file, {"formatters": [], "custom": []})
    return "".join(" ".join([c.formatter.name, *(c.hook_arguments or [])]) for c in choices)


HOOKS = ".pre-commit-config.yaml"
LINT_ONLY = {"pyproject.toml": "[tool.ruff]\nline-length = 99\n[tool.ruff.lint]\nselect = ['E']\n"}
ACTION = "- uses: astral-sh/ruff-action@v3\n  with:\n    args: '{}'\n"
OFF = {"formatter": {"enabled": False}}
ON = {"formatter": {"enabled": True}}
PRETTIER = {".prettierrc": "{}"}
# The repository's files, the edited one, and what is chosen.
CHOICES = [
    (LINT_ONLY, "a.py", ""),
    ({"ruff.toml": 'format = "github"\n'}, "a.py", ""),
    ({"ruff.toml": "format.quote-style = 'single'\n"}, "a.py", "ruff"),
    ({"pyproject.toml": "\ufeff[tool.ruff.format]\r\n"}, "a.py", "ruff"),
    ({"pyproject.toml": "[tool.ruff]\nfix = true\nformat = {preview = true}\n"}, "a.py", "ruff"),
    ({"pyproject.toml": "[tool.ruff]\n[tool.other]\nformat.x = 1\n"}, "a.py", ""),
    ({**LINT_ONLY, "Makefile": "a:\n\t$(RUFF) format .\n"}, "a.py", "ruff"),
    ({**LINT_ONLY, "Makefile": "# ruff format\na:\n\truff check --format x\n"}, "a.py", ""),
    ({**LINT_ONLY, "noxfile.py": "run('ruff', 'format')"}, "a.py", "ruff"),
    ({"b/ruff.toml": "", "scripts/lint": "uvx ruff@0.9 format --check"}, "b/a.py", "ruff"),
    ({".github/workflows/a.yml": ACTION.format("format --check")}, "a.py", "ruff"),
    ({".github/workflows/a.yml": ACTION.format("check")}, "a.py", ""),
    ({"pyproject.toml": "[tool.black]\n", "b/ruff.toml": "[lint]\n"}, "b/a.py", "black"),
    ({"pyproject.toml": "[tool.black]\n", HOOKS: pre_commit("id: ruff-format")}, "a.py", "ruff"),
    ({**LINT_ONLY, HOOKS: pre_commit("id: ruff") + "  # - id: black\n"}, "a.py", ""),
    ({HOOKS: pre_commit("id: black, args: [-q, -l79, ., --check, -S]")}, "a.py", "black -l79 -S"),
    ({HOOKS: pre_commit("id: x, entry: uv run black -l 9")}, "a.py", "black -l 9"),
    ({HOOKS: pre_commit("id: black, files: ^b/", "id: ruff-format")}, "a.py", "ruff"),
    ({HOOKS: pre_commit("id: black, files: ^b/", "id: black, args: [-S]")}, "a.py", "black -S"),
    ({"ruff.toml": "[format]", HOOKS: pre_commit("id: ruff-format, exclude: ^a")}, "a.py", ""),
    ({HOOKS: pre_commit("id: black", top="exclude: ^b/\n")}, "b/a.py", ""),
    ({HOOKS: pre_commit("id: prettier, types_or: [yaml, ts]")}, "a.md", ""),
    ({HOOKS: pre_commit("id: prettier, types_or: [yaml, ts]")}, "a.yml", "prettier"),
    ({"biome.json": OFF}, "a.ts", ""),
    ({"biome.json": "{", **PRETTIER}, "a.ts", "biome"),
    ({"biome.jsonc": '{/* a */ "formatter": {"enabled": false,}}', **PRETTIER}, "a.ts", "prettier"),
    ({"biome.json": {"css": OFF}, **PRETTIER}, "a.css", "prettier"),
    ({"biome.json": {"css": OFF}, **PRETTIER}, "a.ts", "biome"),
    ({"biome.json": {**OFF, "javascript": ON}}, "a.ts", "biome"),
    ({"biome.json": {"extends": ["./base.json"]}, "base.json": OFF}, "a.ts", ""),
    ({"biome.json": OFF, "b/biome.json": {"extends": "//"}}, "b/a.ts", ""),
    ({"biome.json": {**OFF, "overrides": [{"includes": ["b/**"], **ON}]}}, "b/a.ts", "biome"),
    ({"biome.json": {"overrides": [{"includes": ["**/*.{js,ts}"], **OFF}]}}, "b/a.ts", ""),
    ({"biome.json": {"formatter": {"includes": ["**", "!b"]}}, **PRETTIER}, "b/a.ts", "prettier"),
]


@pytest.mark.parametrize(("files", "name", "expected"), CHOICES)
def test_the_choice_is_the_repositorys(tmp_path, files, name, expected):
    assert chosen(tmp_path, files, name) == expected


def test_linters_are_not_detected_as_formatters(tmp_path):
    for path, text in {**LINT_ONLY, "biome.json": OFF}.items():
        Folder(tmp_path).write(path, text)
    assert not any(is_configured_in(formatter, str(tmp_path)) for formatter in KNOWN)


# A hook, and text that is formatted only with its arguments.
HOOKED = {
    "ruff": ("id: ruff-format, args: [--config, \"format.quote-style='single'\"]", "x = 'a'\n"),
    "black": ("id: black, args: [-S, --quiet]", "x = 'a'\n"),
    "prettier": ("id: prettier, args: [--write, --no-semi]", "let x = 1\n"),
    "biome": ("id: biome-check, args: [--write, --semicolons=as-needed]", "let x = 1\n"),
    "shfmt": ("id: shfmt, args: [-w, -i, '2']", "if a; then\n  b\nfi\n"),
    "rustfmt": ("id: rustfmt, args: [--, --config, tab_spaces=2]", "fn a() {\n  b();\n}\n"),
}


@each_of(HOOKED)
def test_a_pre_commit_hooks_arguments_hold_for_the_check_and_the_fix(project, name):
    hook, formatted = HOOKED[name]
    file = FORMATTERS[name][1]
    project.write(HOOKS, pre_commit(hook))
    assert edited(project, file, formatted).out == ""
    spaced = formatted.replace(" ", "   ")
    said = edited(project, file, spaced).context
    assert project.read(file) == spaced
    project.spawn("sh", "-c", re.search("This fixes it: (.+)", said)[1])
    assert project.read(file) == formatted


@pytest.mark.parametrize(
    ("scripts", "recipe", "style"),
    [
        ({"a": "tsc && prettier -c --no-semi 'src/**'"}, "", ["--no-semi"]),
        ({}, "@npx prettier -w \\\n\t\t--tab-width 4 . # --no-semi", ["--tab-width", "4"]),
        ({"a": "prettier --no-semi src", "b": "prettier docs"}, "", []),
        ({"a": "prettier --no-semi --parser flow src"}, "", []),
        ({}, "cd web && prettier --config own.json .", []),
        ({}, "prettier --config $(CONFIG) .", []),
    ],
)
def test_a_style_is_taken_from_the_tasks_that_agree_on_it(tmp_path, scripts, recipe, style):
    Folder(tmp_path).write("package.json", {"scripts": scripts})
    Folder(tmp_path).write("Makefile", f"format:\n\t{recipe}\n")
    assert style_in_tasks("prettier", str(tmp_path)) == style


def test_a_makefiles_style_holds_for_the_check(project):
    project.write("Makefile", "format:\n\truff format --line-length 120 .\n")
    assert edited(project, "a.py", f"x = {list(range(100, 120))}\n").out == ""


@needs("rustfmt")
def test_line_ends_are_judged_as_rustfmt_judges_them(project):
    texts = ["fn a() {}\r\n", "fn a() {}\n", "\ufefffn a() {}\r\nfn b() {}\n", "fn a(){}\r\n"]
    for setting in ("", 'newline_style = "Unix"', 'newline_style = "Windows"'):
        project.write("rustfmt.toml", setting)
        for text in texts if not setting else texts[:2]:
            is_faulted = bool(edited(project, "a.rs", text).out)
            status = project.spawn("rustfmt", "--check", "a.rs", status=None).status
            assert is_faulted == bool(status), (setting, text)


@needs("gofmt")
def test_line_ends_that_gofmt_refuses_are_named(project):
    project.write("go.mod", "module a\n")
    assert edited(project, "a.go", "package a\r\n").context.endswith("should end in LF.")
    assert project.spawn("gofmt", "-l", "a.go").out == "a.go\n"


BROKEN = {
    "ruff": {"ruff.toml": "[format]\nquote-style = 1\n"},
    "black": {"pyproject.toml": "[tool.black]\nexclude = '('\n"},
    "prettier": {".prettierrc": '{"a":'},
    "biome": {"biome.json": '{"a":'},
    "rustfmt": {"rustfmt.toml": 'max_width = "a"\n'},
}


@each_of(BROKEN)
def test_a_broken_configuration_is_named_once(project, name):
    _, file, unformatted, _ = FORMATTERS[name]
    for path, text in BROKEN[name].items():
        project.write(path, text)
    first = edited(project, file, unformatted)
    assert f"{name} cannot run: its configuration" in first.context
    assert "syntax error" not in first.context
    assert "configuration" in first.json["systemMessage"]
    assert edited(project, f"other/b{file}", unformatted).out == ""


@pytest.fixture
def fixing(project):
    project.write("ruff.toml", "[format]\n")
    return project.tune({"format-check": {"fix": "stop"}})


def test_by_default_no_file_changes_when_the_turn_ends(project):
    project.write("ruff.toml", "[format]\n")
    edited(project, "a.py", "x=1\n")
    assert project.fire("Stop").out == ""
    assert project.read("a.py") == "x=1\n"


def test_exactly_the_files_edited_in_the_turn_are_formatted(fixing):
    fixing.write(".gitignore", "ignored.py\n")
    fixing.write("untouched.py", "x=1\n")
    for name in ("a.py", "gone.py", "ignored.py"):
        assert edited(fixing, name, "x=1\n").out == ""
    assert edited(fixing, "broken.py", "def (\n").out == ""
    (fixing / "gone.py").unlink()
    assert fixing.fire("Stop", background_tasks=[{"type": "subagent"}]).out == ""
    said = fixing.fire("Stop").json
    assert said == {"systemMessage": "ccsetup: formatted a.py; could not format broken.py."}
    assert fixing.read("a.py") == "x = 1\n"
    assert fixing.read("untouched.py") == fixing.read("ignored.py") == "x=1\n"
    fixing.write("a.py", "x=2\n")  # The person's own change.
    edited(fixing, "b.py", "x=1\n")
    assert fixing.fire("Stop", stop_hook_active=True).out == ""
    assert (fixing.read("a.py"), fixing.read("b.py")) == ("x=2\n", "x = 1\n")
    assert fixing.fire("UserPromptSubmit").context.endswith(": a.py, b.py")
    assert fixing.fire("UserPromptSubmit").out == ""


def test_a_restarted_turn_is_told_which_files_were_formatted(fixing):
    fixing.run("add", "stop-check")
    fixing.tune({"format-check": {"fix": "stop"}, "stop-check": {"command": "false"}})
    edited(fixing, "a.py", "x=1\n")
    formatted, failed = fixing.fire("Stop").context.split("\n\n")
    assert formatted.endswith("may no longer match: a.py")
    assert failed.startswith("[STOP-CHECK]")


@needs("rustfmt")
def test_a_rust_file_is_formatted_without_its_modules_and_keeps_its_line_ends(fixing):
    fixing.write("Cargo.toml", "")
    fixing.write("b.rs", "fn b(){}\n")
    edited(fixing, "lib.rs", "mod  b;\r\n")
    fixing.fire("Stop")
    assert (fixing.read("lib.rs"), fixing.read("b.rs")) == ("mod b;\r\n", "fn b(){}\n")


def test_claude_edits_on_after_its_files_were_formatted(repo):
    project = repo.new("format-check,stop-check")
    project.write("ruff.toml", "[format]\n")
    check = "grep -qx 'z = 5' a.py"
    project.tune({"format-check": {"fix": "stop"}, "stop-check": {"command": check}})
    path = str(project / "a.py")

    def edit(old, new):
        return Use("Edit", {"file_path": path, "old_string": old, "new_string": new})

    claude = project.claude()
    write = Use("Write", {"file_path": path, "content": "x=1\ny = 2\n"})
    restarted = claude.run(write, Say(), edit("y = 2", "y=3\nz=4"))
    assert "[STOP-CHECK]" in restarted.seen
    assert "is not formatted" not in restarted.seen
    assert project.read("a.py") == "x = 1\ny = 3\nz = 4\n"
    later = claude.run(edit("z = 4", "z=5"), flags=["--continue"])
    assert later.seen.count("when the last turn ended, so earlier text may no longer match") == 1
    assert len(later.requests) == 2  # The check ran after the formatter, and nothing restarted.
    assert project.read("a.py") == "x = 1\ny = 3\nz = 5\n"


@needs("prettier")
@pytest.mark.parametrize("place", [".claude/worktrees/task", "../beside"])
def test_a_worktree_borrows_the_main_checkouts_tools(project, place):
    project.write("web/.prettierrc", "{}")
    project.write(".gitignore", "node_modules\n.claude/worktrees\n")
    project.commit().git("worktree", "add", "--quiet", place)
    wrapper = f'#!/bin/sh\nexec {shutil.which("prettier")} "$@"\n'
    project.write("web/node_modules/.bin/prettier", wrapper).chmod(0o755)
    said = edited(project, f"{place}/web/a.ts", "let x=1\n", cwd=place).context
    command = re.search("This fixes it: (.+)", said)[1]
    assert "web/node_modules/.bin/prettier" in command
    project.spawn("sh", "-c", command, cwd=place)
    assert project.read(f"{place}/web/a.ts") == "let x = 1;\n"


@needs("biome")
def test_biomes_hidden_configuration_chooses_it(project):
    project.write(".biome.json", "{}")
    assert "as biome would" in edited(project, "a.ts", "let x=1\n").context
    project.write(".biome.json", '{"formatter": {"enabled": false}}')
    assert edited(project, "a.ts").out == ""


def test_a_hook_in_prek_toml_chooses_the_formatter_and_its_style(project):
    hook = '{ id = "ruff-format", args = ["--line-length=10"] }'
    project.write("prek.toml", f'[[repos]]\nrepo = "ruff"\nhooks = [{hook}]\n')
    assert "--line-length=10" in edited(project, "a.py", "x = [1, 2, 3, 4]\n").context
