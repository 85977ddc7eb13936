"""The formatters that format-check knows, and the signs that a repository has chosen one."""

from __future__ import annotations

import os

from runtime.fast import Regex

FILE = "{file}"
_PRE_COMMIT = ".pre-commit-config.yaml"
_JS = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.json *.jsonc *.css *.graphql"


class Formatter:
    def __init__(
        self, name: str, files: list[str], check: list[str], fix: list[str], compare: bool = False
    ) -> None:
        self.name = name
        self.files = files
        self.check = check
        self.fix = fix
        # `check` prints the formatted text. It gets the file on standard input unless it names it.
        self.compare = compare
        # Configuration files, each with what it must contain.
        self.signs: dict[str, str] = {}
        # What a failed check prints for a formatting fault, as against a file that does not parse.
        self.fault = ""

    def covers(self, path: str) -> bool:
        names = (os.path.basename(path), path.replace(os.sep, "/"))
        patterns = [form for each in self.files for form in (each, each.replace("**/", ""))]
        return any(_matches(name, pattern) for name in names for pattern in patterns)

    def is_configured_in(self, folder: str) -> bool:
        names = os.listdir(folder) if os.access(folder, os.R_OK) else []
        return any(
            not content or Regex(f"(?m){content}").search(read(os.path.join(folder, name)))
            for pattern, content in self.signs.items()
            for name in names
            if _matches(name, pattern)
        )


def _matches(name: str, pattern: str) -> bool:
    """A shell wildcard. The usual ones need no `fnmatch`, which is slow to import."""
    start, star, end = pattern.partition("*")
    if "*" in end or "?" in pattern or "[" in pattern:
        from fnmatch import fnmatchcase

        return fnmatchcase(name, pattern)
    return name.startswith(start) and name[len(start) :].endswith(end) if star else name == pattern


def read(path: str | os.PathLike[str]) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return file.read().decode(errors="replace").removeprefix("\ufeff")


def _known(
    files: str, check: str, fix: str, signs: dict[str, str], fault: str | None = None
) -> Formatter:
    formatter = Formatter(check.split()[0], files.split(), check.split(), fix.split(), not fault)
    formatter.signs, formatter.fault = signs, fault or ""
    return formatter


# For one file, the first that the repository has chosen wins. Black is before ruff, because a
# repository that configures both uses ruff as its linter.
FORMATTERS = [
    _known(
        "*.py *.pyi",
        "black --check --diff {file}",
        "black {file}",
        {"pyproject.toml": r"^\s*\[tool\.black[\].]", _PRE_COMMIT: r"id: *black\b"},
        fault="would reformat",
    ),
    _known(
        "*.py *.pyi",
        "ruff format --diff --force-exclude --no-cache {file}",
        "ruff format {file}",
        {
            "ruff.toml": "",
            ".ruff.toml": "",
            "pyproject.toml": r"^\s*\[tool\.ruff[\].]",
            _PRE_COMMIT: r"id: *ruff-format\b",
        },
        fault="would be reformatted",
    ),
    _known(
        _JS,
        "biome format --no-errors-on-unmatched --colors=off {file}",
        "biome format --write {file}",
        {"biome.json": "", "biome.jsonc": ""},
        fault="Formatter would have printed",
    ),
    _known(
        f"{_JS} *.scss *.less *.html *.vue *.md *.mdx *.yaml *.yml",
        "prettier --check {file}",
        "prettier --write {file}",
        {".prettierrc*": "", "prettier.config.*": "", "package.json": r'"prettier"\s*:'},
        fault="Code style issues",
    ),
    _known("*.go", "gofmt {file}", "gofmt -w {file}", {"go.mod": "", "go.work": ""}),
    # On standard input, since `rustfmt --check` also goes into every module that the file names.
    _known(
        "*.rs",
        "rustfmt --edition {edition}",
        "rustfmt --edition {edition} {file}",
        {"Cargo.toml": "", "rustfmt.toml": "", ".rustfmt.toml": ""},
    ),
    _known(
        "*.sh *.bash *.bats",
        "shfmt --apply-ignore --diff {file}",
        "shfmt -w {file}",
        {
            ".editorconfig": r"shfmt|shell_variant|binary_next_line|switch_case_indent"
            r"|space_redirects|function_next_line|\[\[(shell|bash)\]\]",
            _PRE_COMMIT: r"id: *shfmt",
        },
        fault=r"^@@ ",
    ),
    _known(
        "justfile Justfile .justfile",
        "just --unstable --fmt --check --justfile {file}",
        "just --unstable --fmt --justfile {file}",
        {"justfile": "", "Justfile": "", ".justfile": ""},
        fault="differs from original",
    ),
    _known("*.sql", "pg_format {file}", "pg_format --inplace {file}", {".pg_format": ""}),
]
