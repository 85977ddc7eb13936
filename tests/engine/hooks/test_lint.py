"""Each linter is the real program. Those that are not installed are skipped, but for ruff."""

import sys
from dataclasses import dataclass

import pytest

import lint
from ccsetup.agents.claude.model import Use
from ccsetup.engine.api import Event
from ccsetup.repo.detection import detect
from support import needs, secret


@dataclass
class Case:
    program: str
    config: dict
    broken_config: dict
    file: str
    start: str
    fault: str  # One line, with a place for a name.
    waits: str
    cure: str


ESLINT_RULES = "[{rules: {'no-debugger': 2, 'no-unused-vars': 2}}, {ignores: ['gen/']}]"
SCRIPT = ("a.js", "// Start\n", "export function {}() {{ debugger; }}\n", "import b from 'b';\n")
CASES = {
    "ruff": Case(
        "ruff",
        {"ruff.toml": 'fix = true\nexclude = ["gen"]\n[lint]\nselect = ["E", "F"]\n'},
        {"ruff.toml": "[lint\n"},
        *("a.py", "# Start\n", "{} = f''\n", "from os import sep\n", "print(sep)\n"),
    ),
    "eslint": Case(
        "eslint",
        {"eslint.config.mjs": f"export default {ESLINT_RULES};"},
        {"eslint.config.mjs": "export default ["},
        *SCRIPT,
        "b();\n",
    ),
    "biome": Case(
        "biome",
        {"biome.json": '{"files": {"includes": ["**", "!gen"]}}'},
        {"biome.json": '{"unknown": 1}'},
        *SCRIPT,
        "b();\n",
    ),
    "shellcheck": Case(
        "shellcheck",
        {".shellcheckrc": "disable=SC2164\n", ".gitignore": "gen\n"},
        {".shellcheckrc": "disable\n"},
        *("a.sh", "#!/bin/sh\ncd a\n", "echo {} $1\n", "b=1\n", 'echo "$b"\n'),
    ),
    "go-vet": Case(
        "go",
        {"go.mod": "module a\n", ".gitignore": "gen\n"},
        {"go.mod": "modules\n"},
        *("a.go", "package a\n", "func {}(x int) {{ x = x }}\n", "var _ = b\n", "var b = 1\n"),
    ),
}
each_linter = pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=name, marks=() if name == "ruff" else needs(case.program))
        for name, case in CASES.items()
    ],
)
# Prints the lines that hold a word from the file `banned`, which it finds from its own folder.
FINDER = """import sys
word = open("banned").read()
found = [(n, line) for n, line in enumerate(open(sys.argv[1]), 1) if word in line]
for number, line in found:
    print(f"{sys.argv[1]}:{number}: {line.strip()} is banned, see line {number}")
sys.exit(bool(found))
"""


class Session:
    """Calls the hook in this process, with payloads as Claude Code fills them."""

    def __init__(self, repo):
        self.repo = repo
        self.options = {"linters": [], "custom": [], "timeout": 60}

    def given(self, files):
        for name, text in files.items():
            self.repo.write(name, text)

    def edit(self, name, text):
        response = {"type": "create", "originalFile": None}
        if (self.repo / name).exists():
            response = {"originalFile": self.repo.read(name).replace("\r\n", "\n")}
        given = {"file_path": str(self.repo.write(name, text))}
        return self.call(lint.post_tool_use, tool_input=given, tool_response=response)

    def stop(self, **fields):
        return self.call(lint.stop, hook_event_name="Stop", **fields)

    def call(self, function, **fields):
        event = Event({"hook_event_name": "PostToolUse", "cwd": str(self.repo.root), **fields})
        event.options = self.options
        before = self.repo.snapshot()
        results = function(event)
        assert self.repo.snapshot() == before
        return "\n".join(each.value for each in results if each.kind == "add_context")


@pytest.fixture
def session(repo):
    return Session(repo)


@pytest.fixture
def with_ruff(session):
    session.given(CASES["ruff"].config)
    return session


def places(said):
    return [line.split(": ")[0] for line in said.splitlines()[1:]]


def finder(*check):
    return [{"name": "finder", "files": ["*.txt"], "check": list(check)}]


@each_linter
@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_only_the_new_copy_of_an_old_fault_is_reported(session, case, ending):
    file = f"it's $here/{case.file}" if case.program != "go" else f"sub/{case.file}"
    if case.program == "shellcheck":
        case = Case(**{**vars(case), "config": {".shellcheckrc": "disable=SC2164,SC1017\n"}})
    old, new = case.fault.format("Old"), case.fault.format("New")
    session.given({**case.config, file: (case.start + old).replace("\n", ending)})
    said = session.edit(file, (case.start + new + old).replace("\n", ending))
    assert places(said) == [f"{file}:{len(case.start.splitlines()) + 1}"]
    assert session.edit(file, f"{case.start}\n\n{old}{new}".replace("\n", ending)) == ""
    # A linter's cache has seen each of these texts by now.
    assert session.edit(file, (case.start + old).replace("\n", ending)) == ""
    assert session.edit(file, (case.start + new + old).replace("\n", ending)) == said


@each_linter
def test_what_the_next_edit_may_cure_waits_for_stop(session, case):
    session.given({**case.config, case.file: case.start})
    assert session.edit(case.file, case.start + case.waits) == ""
    assert session.stop(stop_hook_active=True) == ""
    assert places(session.stop()) == [f"{case.file}:{len(case.start.splitlines()) + 1}"]
    assert session.stop() == ""
    session.given({case.file: case.start})
    assert session.edit(case.file, case.start + case.waits) == ""
    assert session.edit(case.file, case.start + case.waits + case.cure) == ""
    assert session.stop() == ""


@each_linter
def test_mending_a_syntax_error_does_not_bring_in_old_faults(session, case):
    text = case.start + case.fault.format("Old")
    session.given({**case.config, case.file: text})
    assert "[LINT] New in" in session.edit(case.file, f"{text}\nif (\n")
    assert session.edit(case.file, text) == ""


@each_linter
def test_only_chosen_linters_run_and_not_on_ignored_files(session, case):
    text = case.start + case.fault.format("New")
    assert session.edit(f"early/{case.file}", text) == ""
    session.given(case.config)
    assert session.edit(f"gen/{case.file}", text) == ""
    assert len(places(session.edit(case.file, text))) == 1


@each_linter
def test_a_broken_configuration_is_said_once_and_no_file_is_blamed(session, case):
    session.given(case.broken_config)
    said = session.edit(case.file, case.start)
    assert "could not run" in said
    assert "New in" not in said
    assert session.edit(case.file, case.start + case.fault.format("New")) == ""


@needs("biome")
def test_the_earlier_text_gets_the_rules_of_its_own_path(session):
    rules = {"linter": {"rules": {"suspicious": {"noConsole": "error"}}}}
    vcs = {"enabled": True, "clientKind": "git", "useIgnoreFile": True}
    config = {"vcs": vcs, "overrides": [{"includes": ["src/a.js"], **rules}]}
    session.given({"biome.json": config, "src/a.js": "console.log(1);\n"})
    said = session.edit("src/a.js", "console.log(1);\nconsole.log(2);\n")
    assert places(said) == ["src/a.js:2"]


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ("a = f''\nb = 1\n", "a = f''\nb = 1\na = f''\n", [3]),
        ("b = 1\na = f''\n", "a = f''\nc = 1\nb = 1\na = f''\n", [1]),
        ("a = f''\n", "renamed = f''\n", []),
        ("def a(): ...\ndef a(): ...\n", "\n\ndef a(): ...\ndef a(): ...\n", []),
        (f"a = '{'b ' * 50}'\n", f"a = '{'b ' * 60}'\n", []),
        ("\ufeffa = f''\n", "\ufeffa = f''\nb = f''\n", [2]),
        ("a = f''\nif (\n", "a = f''\nb = f''\n", [2]),
        ("a = f''\n" + "b = 1\n" * 6000, "c = f''\na = f''\n" + "b = 1\n" * 6000 + "\n\n", [1]),
    ],
    ids=["copy", "copy above", "reworded", "line number", "length", "BOM", "mended", "large"],
)
def test_what_is_new(with_ruff, before, after, lines):
    with_ruff.given({"a.py": before})
    assert places(with_ruff.edit("a.py", after)) == [f"a.py:{line}" for line in lines]


def test_a_parameter_that_is_not_used_yet_waits(with_ruff):
    with_ruff.given({"ruff.toml": '[lint]\nselect = ["ARG"]\n', "a.py": "def f(): return 1\n"})
    assert with_ruff.edit("a.py", "def f(size): return 1\n") == ""
    assert places(with_ruff.stop()) == ["a.py:1"]


def test_an_old_finding_is_not_said_in_place_of_a_held_one(with_ruff):
    old = "def old():\n    unused = 1\n"
    with_ruff.given({"a.py": old, "b.py": old})
    for name in ("a.py", "b.py", "c.py"):
        assert with_ruff.edit(name, f"def new():\n    unused = 2\n{old}") == ""
    with_ruff.edit("a.py", old)
    (with_ruff.repo / "c.py").unlink()
    assert places(with_ruff.stop()) == ["b.py:2"]


def test_with_no_original_in_the_payload_the_edit_is_undone(with_ruff):
    path = with_ruff.repo.write("a.py", "a = f''\nb = f''\n")
    given = {"file_path": str(path), "old_string": "b = 1", "new_string": "b = f''"}
    assert places(with_ruff.call(lint.post_tool_use, tool_input=given)) == ["a.py:2"]
    assert with_ruff.call(lint.post_tool_use, tool_input={"file_path": str(path)}) == ""


def test_a_pre_commit_hook_gives_its_rules_and_files_but_never_fixes(session):
    hook = "{id: ruff, args: [--fix, --select, T201, --add-noqa], exclude: ^scripts/}"
    session.given({".pre-commit-config.yaml": f"repos:\n- repo: x\n  hooks:\n  - {hook}\n"})
    assert "T201" in session.edit("a.py", "print(1)\n")
    assert session.edit("scripts/a.py", "print(1)\n") == ""


def test_ruff_as_a_formatter_alone_lints_only_when_named(session):
    session.given({"pyproject.toml": '[tool.ruff.format]\nquote-style = "single"\n'})
    assert detect(session.repo.root).linters == []
    assert session.edit("a.py", "a = f''\n") == ""
    session.options["linters"] = ["ruff"]
    assert "F541" in session.edit("b.py", "a = f''\n")


def test_a_custom_linters_new_lines_are_masked_and_bounded(session):
    session.options["custom"] = finder(sys.executable, "tools/find.py", "{file}")
    session.given({"tools/find.py": FINDER, "banned": "bad", "docs/a.txt": "bad one\n"})
    said = session.edit("docs/a.txt", f"good\nbad one\nbad {secret()}\n")
    assert places(said) == ["docs/a.txt:3"]
    assert secret() not in said
    said = session.edit("b.txt", f"bad {'word ' * 500}\n" * 50)
    assert said.endswith("[and 30 more]")
    assert len(said) < 6000


def test_a_custom_linter_can_ask_git_for_the_root(session):
    script = 'cd "$(git rev-parse --show-toplevel)" && grep -Hnf banned "$0"'
    session.options["custom"] = finder("sh", "-euc", f"git rev-parse && {script}", "{file}")
    session.given({"banned": "bad", "a.txt": "bad\n"})
    assert session.edit("a.txt", "good\nbad\n") == ""


def test_a_custom_linter_that_passes_is_heard_only_where_it_names_a_line(session):
    session.options["custom"] = finder("sh", "-c", 'grep -Hn bad "$0"; echo Checked', "{file}")
    assert session.edit("a.txt", "good\n") == ""
    assert session.edit("a.txt", "good\nbad\n").endswith("\na.txt:2:bad (finder)")


@pytest.mark.parametrize(
    ("check", "expected"),
    [(["no-such-linter"], "not installed"), (["sleep", "30"], "did not finish in 1 s")],
)
def test_a_missing_or_slow_linter_is_said_once(session, check, expected):
    session.options.update(custom=finder(*check), timeout=1)
    assert expected in session.edit("a.txt", "a\n")
    assert session.edit("a.txt", "b\n") == ""


def test_it_is_on_where_a_linter_is_detected(repo):
    repo.write("services/api/go.mod", "module a\n")
    repo.run("new", "--yes", "--template", repo.template.root)
    assert "lint" in repo.answers["hooks"]


def test_in_claude_code(repo):
    repo.new("lint").write("ruff.toml", '[lint]\nselect = ["F"]\n')
    path = str(repo.write("a.py", "import re\r\nold = f''\r\n"))

    def edit(old, new):
        return Use("Edit", {"file_path": path, "old_string": old, "new_string": new})

    turn = repo.claude().run(
        Use("Read", {"file_path": path}),
        edit("import re", "import os\nimport re\nimport sys"),
        edit("old = ", "new = f'' + os.sep\nold = "),
    )
    assert turn.seen.count("F541") == 1
    assert "with this edit:\na.py:4: " in turn.seen
    assert turn.seen.count("F401") == 1
    assert "still there:\na.py:3: `sys` imported but unused" in turn.seen
