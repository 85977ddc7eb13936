"""Finds a formatter's pre-commit hook, which says on which files it runs and in what style."""

from __future__ import annotations

import os

from format_check_tools import Choice, Formatter
from runtime.tools.pre_commit import PreCommitHook, hooks_in
from runtime.tools.wildcards import matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from runtime.tools.edited import EditedFile

# pre-commit's names for kinds of file, where they are not the extension.
_TYPES = {
    "python": "py",
    "javascript": "js mjs cjs",
    "ts": "ts mts cts",
    "markdown": "md",
    "yaml": "yaml yml",
    "rust": "rs",
    "shell": "sh bash bats",
    "just": "justfile",
}
_ANY_TYPE = {"file", "text"}
_BIOME_ONLY_LINTS = "--formatter-enabled=false"


class _Usage:
    """How hooks name one formatter, and which of its options bear on style.

    No other argument is passed on: it might write, hide the finding, or name more files.
    """

    def __init__(self, ids: str, commands: list[str], flags: str = "", valued: str = "") -> None:
        self.ids = ids.split()
        self.commands = [command.split() for command in commands]
        self.flags = flags.split()
        self.valued = valued.split()


_USAGES = {
    "black": _Usage(
        ids="black black-jupyter",
        commands=["black"],
        flags="-S -C -x -SC -CS --skip-* --preview --unstable --pyi --fast",
        valued="-l --line-length -t --target-version --config --force-exclude --enable-*",
    ),
    "ruff": _Usage(
        ids="ruff-format",
        commands=["ruff format"],
        flags="--preview --no-preview --isolated",
        valued="--config --line-length --target-version --exclude --extend-exclude --extension",
    ),
    "biome": _Usage(
        ids="biome-format biome-check biome-ci",
        commands=["biome format", "biome check", "biome ci"],
        valued="--indent-* --line-* --quote-* --jsx-quote-style --semicolons --trailing-commas "
        "--arrow-parentheses --bracket-* --attribute-position --config-path --use-editorconfig "
        "--javascript-formatter-* --json-formatter-* --css-formatter-*",
    ),
    "prettier": _Usage(
        ids="prettier",
        commands=["prettier"],
        flags="--no-semi --no-bracket-spacing --no-config --no-editorconfig --single-* --use-tabs "
        "--jsx-single-quote --bracket-same-line --vue-* --*-pragma --experimental-ternaries",
        valued="--print-width --tab-width --trailing-comma --arrow-parens --prose-wrap --parser "
        "--end-of-line --quote-props --config --config-precedence --ignore-path --plugin "
        "--html-whitespace-sensitivity --embedded-language-formatting --object-wrap",
    ),
    "gofmt": _Usage(ids="gofmt go-fmt", commands=["gofmt"], flags="-s", valued="-r"),
    "rustfmt": _Usage(
        ids="rustfmt cargo-fmt",
        commands=["rustfmt", "cargo fmt"],
        valued="--config --config-path --style-edition",
    ),
    "shfmt": _Usage(
        ids="shfmt shfmt-src shfmt-docker shfmt-py",
        commands=["shfmt"],
        flags="-s -p -bn -ci -sr -kp -fn -mn --simplify --posix --binary-next-line --case-indent "
        "--space-redirects --keep-padding --func-next-line --minify",
        valued="-i --indent -ln --language-dialect",
    ),
    "just": _Usage(ids="just-fmt format-justfile", commands=[]),
    "pg_format": _Usage(ids="pg_format", commands=["pg_format"]),
}


def first_with_a_hook(candidates: list[Formatter], folder: str) -> Formatter | None:
    hooks = hooks_in(folder)
    return next((each for each in candidates if _hooks_of(each, hooks)), None)


def as_its_hook_runs_it(choice: Choice, file: EditedFile, folder: str) -> Choice | None:
    """None if the formatter has hooks in `folder`, and they all pass over `file`."""
    hooks = _hooks_of(choice.formatter, hooks_in(folder))
    if not hooks:
        return choice
    usage = _USAGES[choice.formatter.name]
    for hook in hooks:
        words = (_after_command(hook, usage) or []) + hook.args
        is_for_file = hook.covers(file.path_from(folder)) and _has_type(file, hook.types)
        if is_for_file and _BIOME_ONLY_LINTS not in words:
            arguments = _style_options(words, usage)
            # Paths in the arguments, and .prettierignore, are read from pre-commit's folder.
            runs_there = bool(arguments) or choice.formatter.name == "prettier"
            applied = Choice(choice.formatter, folder if runs_there else choice.folder)
            applied.hook_arguments = arguments
            return applied
    return None


def _hooks_of(formatter: Formatter, hooks: list[PreCommitHook]) -> list[PreCommitHook]:
    usage = _USAGES[formatter.name]
    return [
        hook for hook in hooks if hook.id in usage.ids or _after_command(hook, usage) is not None
    ]


def _after_command(hook: PreCommitHook, usage: _Usage) -> list[str] | None:
    """The words that follow the formatter's name in a hook's `entry`, if it is there."""
    words = _split(hook.entry)
    names = [os.path.basename(word) for word in words]
    for command in usage.commands:
        for start in range(len(words)):
            if names[start : start + len(command)] == command:
                return words[start + len(command) :]
    return None


def _split(entry: str) -> list[str]:
    if "'" not in entry and '"' not in entry:
        return entry.split()
    import shlex

    try:
        return shlex.split(entry)
    except ValueError:
        return []


def _has_type(file: EditedFile, types: list[str]) -> bool:
    kinds = set(types) - _ANY_TYPE
    extension = file.name.rpartition(".")[2].lower()
    return not kinds or any(extension in _TYPES.get(kind, kind).split() for kind in kinds)


def _style_options(words: list[str], usage: _Usage) -> list[str]:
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
