"""The formatters that format-check knows, and the signs that a repository has chosen one."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

FILE = "{file}"
_PRE_COMMIT = ".pre-commit-config.yaml"
_JS = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.json *.jsonc *.css *.graphql"


@dataclass(frozen=True)
class Formatter:
    name: str
    files: list[str]
    check: list[str]
    fix: list[str]
    # Configuration files, each with what it must contain.
    signs: dict[str, str] = field(default_factory=dict)
    # `check` prints the formatted text. It gets the file on standard input unless it names it.
    compare: bool = False
    # What a failed check prints for a formatting fault, as against a file that does not parse.
    fault: str = ""

    def covers(self, path: str) -> bool:
        names = (os.path.basename(path), path.replace(os.sep, "/"))
        patterns = [form for each in self.files for form in (each, each.replace("**/", ""))]
        return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)

    def is_configured_in(self, folder: Path) -> bool:
        return any(
            re.search(content, read(path), re.MULTILINE)
            for pattern, content in self.signs.items()
            for path in folder.glob(pattern)
        )


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""


def _known(
    files: str, check: str, fix: str, signs: dict[str, str], fault: str | None = None
) -> Formatter:
    name = check.split()[0]
    return Formatter(name, files.split(), check.split(), fix.split(), signs, not fault, fault or "")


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
        {"[jJ]ustfile": "", ".justfile": ""},
        fault="differs from original",
    ),
    _known("*.sql", "pg_format {file}", "pg_format --inplace {file}", {".pg_format": ""}),
]


def rust_edition(folders: list[Path]) -> str:
    """A crate may take its edition from the workspace above it."""
    texts = (read(folder / name) for folder in folders for name in ("Cargo.toml", "rustfmt.toml"))
    editions = (re.search(r"""(?m)^\s*edition\s*=\s*["'](\d{4})""", text) for text in texts)
    return next((found[1] for found in editions if found), "2015")


def black_excludes(folder: Path, file: Path) -> bool:
    """Black applies its `exclude` patterns only to the files that it finds by itself."""
    table = read(folder / "pyproject.toml").partition("[tool.black]")[2].partition("\n[tool.")[0]
    setting = r"""(?ms)^\s*(?:extend[-_])?exclude\s*=\s*('''|\"\"\"|'|")(.+?)\1"""
    return any(
        re.search(
            pattern.replace("\\\\", "\\") if '"' in quote else pattern,
            f"/{file.relative_to(folder).as_posix()}",
            re.VERBOSE if "\n" in pattern else 0,
        )
        for quote, pattern in re.findall(setting, table)
    )
