"""The formatters that format-check knows, and the signs that a repository has chosen one."""

from __future__ import annotations

import os

from ccsetup.engine.toolchain.detection import ANY_CONTENT, has_sign, names_in, read
from ccsetup.engine.toolchain.wildcards import covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.toolchain.edited import EditedFile

__all__ = ["FILE", "FORMATTERS", "RUST_EDITION", "Choice", "Formatter", "choose", "read"]

# What is filled in, in a formatter's commands.
FILE = "{file}"
RUST_EDITION = "{edition}"

_PRE_COMMIT = ".pre-commit-config.yaml"
# Where a repository keeps the commands that it runs: files, and folders of them.
_SCRIPTS = {
    *("Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", ".justfile"),
    *("Taskfile.yml", "Taskfile.yaml", "mise.toml", ".mise.toml", "package.json"),
    *("pyproject.toml", "hatch.toml", "pixi.toml", "tox.ini", "tox.toml", "noxfile.py", "tasks.py"),
    *(".gitlab-ci.yml", "azure-pipelines.yml", "Jenkinsfile", "lefthook.yml", ".lefthook.yml"),
    *(".github", ".circleci", ".buildkite", ".ci", "ci", "scripts", "script", ".husky"),
}
# `format = "..."` is the linter's old name for its kind of output.
_RUFF_FORMAT_KEY = r"[ \t]*format[ \t]*(\.|=[ \t]*\{)"
_RUFF_FORMAT = rf"^[ \t]*\[format[\].]|^{_RUFF_FORMAT_KEY}"
_TOOL_RUFF_FORMAT = (
    rf"^[ \t]*\[tool\.ruff\.format[\].]|^[ \t]*\[tool\.ruff\].*\n((?!\[).*\n)*{_RUFF_FORMAT_KEY}"
)
_DIFF = r"^@@ "
_PYTHON = "*.py *.pyi"
_JS = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.json *.jsonc *.css *.graphql"


class Formatter:
    """Its arguments are the keys of an entry in the `custom` option."""

    def __init__(
        self, name: str, files: list[str], check: list[str], fix: list[str], compare: bool = False
    ) -> None:
        self.name = name
        self.files = files
        self.check = check
        self.fix = fix
        # `check` prints the formatted text. It gets the file on standard input unless it names it.
        self.compare = compare
        # Configuration files, each with a regular expression that it must contain.
        self.signs: dict[str, str] = {}
        # What a failed check prints for a formatting fault, as against a file that does not parse.
        self.fault = ""
        self.is_known = False  # As against an entry of the user's own.

    def covers(self, path: str) -> bool:
        return covers(self.files, path)

    def is_configured_in(self, folder: str) -> bool:
        is_chosen = _chosen_in(folder, [self]) is not None
        return is_chosen and not _is_switched_off(self, [folder], None)


class Choice:
    """A formatter to run, and the folder whose configuration it should see."""

    def __init__(self, formatter: Formatter, folder: str) -> None:
        self.formatter = formatter
        self.folder = folder
        # The options of style that its pre-commit hook gives it. None if it has no such hook.
        self.hook_arguments: list[str] | None = None


def choose(file: EditedFile, options: dict[str, Any]) -> list[Choice]:
    """At most one formatter that we know, and each of the user's own that covers the file."""
    path = file.from_root
    named = options["formatters"]
    own = [Formatter(**entry) for entry in options["custom"]]
    # An entry of the user's own takes the place of ours with the same name.
    wanted = set(named or (each.name for each in FORMATTERS)) - {each.name for each in own}
    candidates = [each for each in FORMATTERS if each.name in wanted and each.covers(path)]
    choices = [Choice(formatter, file.root) for formatter in own if formatter.covers(path)]
    return _first_that_applies(candidates, file, are_named=bool(named)) + choices


def _first_that_applies(
    candidates: list[Formatter], file: EditedFile, are_named: bool
) -> list[Choice]:
    while candidates:
        choice = _nearest_chosen(candidates, file.folders)
        if not choice and not are_named:  # One that the user names needs no configuration.
            break
        choice = choice or Choice(candidates[0], file.root)
        if applied := _as_the_repository_runs_it(choice, file):
            return [applied]
        candidates = [each for each in candidates if each is not choice.formatter]
    return []


def _nearest_chosen(candidates: list[Formatter], folders: list[str]) -> Choice | None:
    for folder in folders:
        if formatter := _chosen_in(folder, candidates):
            return Choice(formatter, folder)
    return None


def _chosen_in(folder: str, candidates: list[Formatter]) -> Formatter | None:
    """One that the repository runs comes before one whose configuration may be left over."""
    names = names_in(folder)
    if _PRE_COMMIT in names:
        from ccsetup.engine.hooks.format_check.commit_hooks import first_with_a_hook

        if formatter := first_with_a_hook(candidates, folder):
            return formatter
    configured = next((each for each in candidates if has_sign(folder, each.signs)), None)
    if _RUFF in candidates and configured is not _RUFF and _runs_ruff_format(folder, names):
        return _RUFF
    return configured


def _runs_ruff_format(folder: str, names: list[str]) -> bool:
    scripts = [name for name in names if name in _SCRIPTS or name.endswith(".sh")]
    if not scripts:
        return False
    from ccsetup.engine.hooks.format_check.scripts import runs_ruff_format

    return any(runs_ruff_format(os.path.join(folder, name)) for name in scripts)


def _as_the_repository_runs_it(choice: Choice, file: EditedFile) -> Choice | None:
    """None if the repository keeps this formatter off this file."""
    if _is_switched_off(choice.formatter, file.folders, file):
        return None
    for folder in file.folders:
        if os.path.isfile(os.path.join(folder, _PRE_COMMIT)):
            from ccsetup.engine.hooks.format_check.commit_hooks import as_its_hook_runs_it

            return as_its_hook_runs_it(choice, file, folder)
    return choice


def _is_switched_off(formatter: Formatter, folders: list[str], file: EditedFile | None) -> bool:
    if formatter.name != "biome":
        return False
    from ccsetup.engine.hooks.format_check.biome import formats

    return not formats(folders, file)


def _known(
    *, files: str, check: str, fix: str, signs: dict[str, str], fault: str = ""
) -> Formatter:
    """It is named after its program. With no `fault`, its output is compared with the file."""
    program = check.split()[0]
    formatter = Formatter(program, files.split(), check.split(), fix.split(), compare=not fault)
    formatter.signs = signs
    formatter.fault = fault
    formatter.is_known = True
    return formatter


# Its configuration alone says nothing, since many repositories use ruff only as their linter.
_RUFF = _known(
    files=_PYTHON,
    check="ruff format --diff --force-exclude --no-cache {file}",
    fix="ruff format {file}",
    signs={
        "ruff.toml": _RUFF_FORMAT,
        ".ruff.toml": _RUFF_FORMAT,
        "pyproject.toml": _TOOL_RUFF_FORMAT,
    },
    fault=_DIFF,
)

# Of those that one folder has chosen in the same way, the first wins.
FORMATTERS = [
    _known(
        files=_PYTHON,
        check="black --check --diff {file}",
        fix="black {file}",
        signs={"pyproject.toml": r"^\s*\[tool\.black[\].]"},
        fault=_DIFF,
    ),
    _RUFF,
    _known(
        files=_JS,
        check="biome format --no-errors-on-unmatched --colors=off {file}",
        fix="biome format --write {file}",
        signs={"biome.json": ANY_CONTENT, "biome.jsonc": ANY_CONTENT},
        fault="Formatter would have printed",
    ),
    _known(
        files=f"{_JS} *.scss *.less *.html *.vue *.md *.mdx *.yaml *.yml",
        check="prettier --check {file}",
        fix="prettier --write {file}",
        signs={
            ".prettierrc*": ANY_CONTENT,
            "prettier.config.*": ANY_CONTENT,
            "package.json": r'"prettier"\s*:',
        },
        fault="Code style issues",
    ),
    _known(
        files="*.go",
        check="gofmt {file}",
        fix="gofmt -w {file}",
        signs={"go.mod": ANY_CONTENT, "go.work": ANY_CONTENT},
    ),
    _known(
        files="*.rs",
        # On standard input, since `rustfmt --check` also goes into every module that a file names.
        check="rustfmt --edition {edition}",
        fix="rustfmt --edition {edition} {file}",
        signs={
            "Cargo.toml": ANY_CONTENT,
            "rustfmt.toml": ANY_CONTENT,
            ".rustfmt.toml": ANY_CONTENT,
        },
    ),
    _known(
        files="*.sh *.bash *.bats",
        check="shfmt -d {file}",
        fix="shfmt -w {file}",
        signs={
            ".editorconfig": r"shfmt|shell_variant|binary_next_line|switch_case_indent"
            r"|space_redirects|function_next_line|\[\[(shell|bash)\]\]",
        },
        fault=_DIFF,
    ),
    _known(
        files="justfile Justfile .justfile",
        check="just --unstable --fmt --check --justfile {file}",
        fix="just --unstable --fmt --justfile {file}",
        signs={"justfile": ANY_CONTENT, "Justfile": ANY_CONTENT, ".justfile": ANY_CONTENT},
        fault="differs from original",
    ),
    _known(
        files="*.sql",
        check="pg_format {file}",
        fix="pg_format --inplace {file}",
        signs={".pg_format": ANY_CONTENT},
    ),
]
