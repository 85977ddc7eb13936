"""Finds a formatter's pre-commit hook, which says on which files it runs and in what style."""

from __future__ import annotations

from ccsetup.engine.hooks.format_check.formatters import Choice, Formatter
from ccsetup.engine.hooks.format_check.usages import USAGES, after_command, style_options
from ccsetup.engine.toolchain.pre_commit import PreCommitHook, hooks_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.toolchain.edited import EditedFile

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


def first_with_a_hook(candidates: list[Formatter], folder: str) -> Formatter | None:
    hooks = hooks_in(folder)
    return next((each for each in candidates if _hooks_of(each, hooks)), None)


def as_its_hook_runs_it(choice: Choice, file: EditedFile, folder: str) -> Choice | None:
    """None if the formatter has hooks in `folder`, and they all pass over `file`."""
    hooks = _hooks_of(choice.formatter, hooks_in(folder))
    if not hooks:
        return choice
    usage = USAGES[choice.formatter.name]
    for hook in hooks:
        words = (after_command(hook.entry, usage) or []) + hook.args
        is_for_file = hook.covers(file.path_from(folder)) and _has_type(file, hook.types)
        if is_for_file and _BIOME_ONLY_LINTS not in words:
            arguments = style_options(words, usage)
            # Paths in the arguments, and .prettierignore, are read from pre-commit's folder.
            runs_there = bool(arguments) or choice.formatter.name == "prettier"
            applied = Choice(choice.formatter, folder if runs_there else choice.folder)
            applied.hook_arguments = arguments
            return applied
    return None


def _hooks_of(formatter: Formatter, hooks: list[PreCommitHook]) -> list[PreCommitHook]:
    usage = USAGES[formatter.name]
    return [
        hook
        for hook in hooks
        if hook.id in usage.ids or after_command(hook.entry, usage) is not None
    ]


def _has_type(file: EditedFile, types: list[str]) -> bool:
    kinds = set(types) - _ANY_TYPE
    extension = file.name.rpartition(".")[2].lower()
    return not kinds or any(extension in _TYPES.get(kind, kind).split() for kind in kinds)
