"""The formatters that format-check knows, and the signs that a repository has chosen one."""

from __future__ import annotations

from ccsetup.engine.toolchain.detection import ANY_CONTENT, BIOME_CONFIGS
from ccsetup.engine.toolchain.wildcards import covers

# What is filled in, in a formatter's commands.
FILE = "{file}"
RUST_EDITION = "{edition}"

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


class Choice:
    """A formatter to run, and the folder whose configuration it should see."""

    def __init__(self, formatter: Formatter, folder: str) -> None:
        self.formatter = formatter
        self.folder = folder
        # The options of style that its pre-commit hook gives it. None if it has no such hook.
        self.hook_arguments: list[str] | None = None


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
RUFF = _known(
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
    RUFF,
    _known(
        files=_JS,
        check="biome format --no-errors-on-unmatched --colors=off {file}",
        fix="biome format --write {file}",
        signs=dict.fromkeys(BIOME_CONFIGS, ANY_CONTENT),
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
