"""Reads, from a command that runs a formatter, the options that set its style."""

from __future__ import annotations

import os

from ccsetup.engine.toolchain.wildcards import matches


class Usage:
    """How hooks name one formatter, and which of its options bear on style.

    No other argument is passed on: it might write, hide the finding, or name more files.
    """

    def __init__(self, ids: str, commands: list[str], flags: str = "", valued: str = "") -> None:
        self.ids = ids.split()
        self.commands = [command.split() for command in commands]
        self.flags = flags.split()
        self.valued = valued.split()


USAGES = {
    "black": Usage(
        ids="black black-jupyter",
        commands=["black"],
        flags="-S -C -x -SC -CS --skip-* --preview --unstable --pyi --fast",
        valued="-l --line-length -t --target-version --config --force-exclude --enable-*",
    ),
    "ruff": Usage(
        ids="ruff-format",
        commands=["ruff format"],
        flags="--preview --no-preview --isolated",
        valued="--config --line-length --target-version --exclude --extend-exclude --extension",
    ),
    "biome": Usage(
        ids="biome-format biome-check biome-ci",
        commands=["biome format", "biome check", "biome ci"],
        valued="--indent-* --line-* --quote-* --jsx-quote-style --semicolons --trailing-commas "
        "--arrow-parentheses --bracket-* --attribute-position --config-path --use-editorconfig "
        "--javascript-formatter-* --json-formatter-* --css-formatter-*",
    ),
    "prettier": Usage(
        ids="prettier",
        commands=["prettier"],
        flags="--no-semi --no-bracket-spacing --no-config --no-editorconfig --single-* --use-tabs "
        "--jsx-single-quote --bracket-same-line --vue-* --*-pragma --experimental-ternaries",
        valued="--print-width --tab-width --trailing-comma --arrow-parens --prose-wrap --parser "
        "--end-of-line --quote-props --config --config-precedence --ignore-path --plugin "
        "--html-whitespace-sensitivity --embedded-language-formatting --object-wrap",
    ),
    "gofmt": Usage(ids="gofmt go-fmt", commands=["gofmt"], flags="-s", valued="-r"),
    "rustfmt": Usage(
        ids="rustfmt cargo-fmt",
        commands=["rustfmt", "cargo fmt"],
        valued="--config --config-path --style-edition",
    ),
    "shfmt": Usage(
        ids="shfmt shfmt-src shfmt-docker shfmt-py",
        commands=["shfmt"],
        flags="-s -p -bn -ci -sr -kp -fn -mn --simplify --posix --binary-next-line --case-indent "
        "--space-redirects --keep-padding --func-next-line --minify",
        valued="-i --indent -ln --language-dialect",
    ),
    "just": Usage(ids="just-fmt format-justfile", commands=[]),
    "pg_format": Usage(ids="pg_format", commands=["pg_format"]),
}


def after_command(line: str, usage: Usage) -> list[str] | None:
    """The words that follow the formatter's name in a command line, if it is there."""
    words = _split(line)
    names = [os.path.basename(word) for word in words]
    for command in usage.commands:
        for start in range(len(words)):
            if names[start : start + len(command)] == command:
                return words[start + len(command) :]
    return None


def _split(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        return line.split()
    import shlex

    try:
        return shlex.split(line)
    except ValueError:
        return []


def style_options(words: list[str], usage: Usage) -> list[str]:
    kept = []
    remaining = iter(words)
    for word in remaining:
        name = _option_name(word)
        if any(matches(name, pattern) for pattern in usage.flags):
            kept.append(word)
        elif any(matches(name, pattern) for pattern in usage.valued):
            kept.append(word)
            if name == word:
                kept.append(next(remaining, ""))
    return kept


def _option_name(word: str) -> str:
    """Without a value that is joined on, as in `--line-length=79`, `-l79` or `-tpy39`."""
    name = word.partition("=")[0]
    if not name.startswith("--") and any(map(str.isdigit, name)):
        return name[:2]
    return name
