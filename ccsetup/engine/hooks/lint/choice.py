"""Which linters a repository has chosen for a file."""

from __future__ import annotations

import os

from ccsetup.engine.hooks.lint.linters import KNOWN, Linter
from ccsetup.engine.toolchain.detection import contains, names_in, pre_commit_config, read
from ccsetup.engine.toolchain.wildcards import covers, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api import Event
    from ccsetup.engine.toolchain.edited import EditedFile
    from ccsetup.engine.toolchain.pre_commit import PreCommitHook

# Files that many tools share, each with the text that starts a linter's part.
_SHARED_CONFIGS = {
    "ruff": ("pyproject.toml", "[tool.ruff"),
    "eslint": ("package.json", '"eslintConfig"'),
}
_RUFF_LINTS = r"^\s*(\[(tool\.ruff\.)?lint[\].]|lint\.|(extend-)?(select|ignore)\s*=|extend\s*=)"
_RUFF_FORMATS = r"^\s*(\[(tool\.ruff\.)?format\]|format\.)"


class Choice:
    """A linter to run in `folder`."""

    def __init__(self, name: str, folder: str, words: list[str], is_custom: bool = False) -> None:
        self.name = name
        self.folder = folder
        self.words = words  # More arguments for a known linter, or a custom one's whole command.
        self.is_custom = is_custom


def choose(file: EditedFile, event: Event) -> list[Choice]:
    """An entry of the user's own takes the place of ours with the same name."""
    named = event.options["linters"]
    custom = event.options["custom"]
    replaced = [entry["name"] for entry in custom]
    wanted = [each for each in KNOWN if not named or each.name in named]
    choices = []
    for linter in wanted:
        if linter.name not in replaced and (choice := _known_choice(linter, file, bool(named))):
            choices.append(choice)
    return choices + _custom_choices(file, event)


def is_chosen_in(linter: Linter, folder: str) -> bool:
    return bool(_hooks(linter.hook_ids, folder)) or _is_configured_in(linter, folder)


def _custom_choices(file: EditedFile, event: Event) -> list[Choice]:
    return [
        Choice(entry["name"], file.root, entry["check"], is_custom=True)
        for entry in event.options["custom"]
        if covers(entry["files"], file.from_root)
    ]


def _known_choice(linter: Linter, file: EditedFile, is_named: bool) -> Choice | None:
    if not file.name.endswith(linter.suffixes):
        return None
    configured = _nearest_configured(linter, file.folders)
    hooks = _hooks(linter.hook_ids, file.root)
    if hooks:
        return _hooks_choice(linter, hooks, file, configured)
    if configured or is_named:
        return Choice(linter.name, configured or file.root, [])
    return None


def _hooks_choice(
    linter: Linter, hooks: list[PreCommitHook], file: EditedFile, configured: str | None
) -> Choice | None:
    for hook in hooks:
        if hook.covers(file.from_root):
            arguments = _harmless(hook.args, linter)
            if configured and not arguments:
                return Choice(linter.name, configured, [])
            return Choice(linter.name, file.root, arguments)  # Paths in them start at the root.
    return None


def _nearest_configured(linter: Linter, folders: list[str]) -> str | None:
    for folder in folders:
        if _is_configured_in(linter, folder):
            return folder
    return None


def _is_configured_in(linter: Linter, folder: str) -> bool:
    configs = _configs(linter, folder)
    if linter.name == "ruff":
        return any(_ruff_lints(config) for config in configs)
    return bool(configs)


def _configs(linter: Linter, folder: str) -> list[str]:
    names = names_in(folder)
    found = [name for name in names if any(matches(name, each) for each in linter.configs)]
    if linter.name in _SHARED_CONFIGS:
        shared, start = _SHARED_CONFIGS[linter.name]
        if shared in names and start in read(os.path.join(folder, shared)):
            found.append(shared)
    return [os.path.join(folder, name) for name in found]


def _ruff_lints(config: str) -> bool:
    """False where the signs are only that ruff formats."""
    if contains(config, _RUFF_LINTS):
        return True
    if contains(config, _RUFF_FORMATS):
        return False
    return not _hooks(["ruff-format"], os.path.dirname(config))


def _hooks(ids: list[str], folder: str) -> list[PreCommitHook]:
    text = read(pre_commit_config(folder))
    if not any(name in text for name in ids):
        return []
    from ccsetup.engine.toolchain.pre_commit import hooks_in

    return [hook for hook in hooks_in(folder) if hook.id in ids]


def _harmless(arguments: list[str], linter: Linter) -> list[str]:
    """The linter's `flags` among them, each with its value."""
    kept = []
    is_kept = False
    for word in arguments:
        if word.startswith("--"):
            is_kept = word.partition("=")[0] in linter.flags
        elif word.startswith("-"):
            is_kept = word[:2] in linter.flags
        if is_kept:
            kept.append(word)
    return kept
