"""Finds the files among the custom hooks that will never run."""

from __future__ import annotations

import os

from ccsetup.engine.config.install import DESCRIPTION_SUFFIX, custom_hooks, events_of, hook_name
from ccsetup.engine.dispatch.command_hooks import definition
from ccsetup.engine.dispatch.command_hooks.differences import why_unmatched
from ccsetup.engine.dispatch.command_hooks.events import EVENTS
from ccsetup.engine.system.fast import Regex, read_bytes

_SCRIPT_SUFFIXES = (
    *(".py", ".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd"),
    *(".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".php", ".lua", ".go"),
)
_MOST_BYTES = 1_000_000
_WORD = Regex(r"[\w.-]+")


def complaints(folder: str) -> list[str]:
    """All that the person should hear about the files in `folder`."""
    found = definition.faults(folder)
    found += [f"{path} never runs: {reason}" for path, reason in unused_files(folder).items()]
    for described in definition.definitions(folder).values():
        if reason := why_unmatched(described):
            found.append(f"{described.path}: {reason}")
    return found


def unused_files(folder: str) -> dict[str, str]:
    """The path of each file in `folder` that will never run, with the reason."""
    code = _code_in(folder)
    hooks = custom_hooks(folder)
    used = _reached_from([path for path in hooks.values() if _is_a_hook(path)], code)
    unused = [path for path in code if path not in used and not _is_private(path)]
    return {path: _reason(path, hooks) for path in unused}


def _code_in(folder: str) -> list[str]:
    if not os.path.isdir(folder):
        return []
    paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    return [path for path in paths if _is_code(path)]


def _is_private(path: str) -> bool:
    return os.path.basename(path).startswith(("_", "."))


def _is_code(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    return path.endswith((DESCRIPTION_SUFFIX, *_SCRIPT_SUFFIXES)) or _text(path).startswith("#!")


def _is_a_hook(path: str) -> bool:
    return path.endswith(DESCRIPTION_SUFFIX) or bool(events_of(path, list(EVENTS)))


def _reached_from(hooks: list[str], code: list[str]) -> list[str]:
    """The hooks, the files that they mention, those that these mention, and so on."""
    reached = list(hooks)
    for path in reached:
        text = _text(path)
        reached += [each for each in code if each not in reached and _is_mentioned(each, text)]
    return reached


def _is_mentioned(path: str, text: str) -> bool:
    name = os.path.basename(path)
    stem = os.path.splitext(name)[0]
    if name in text or f"./{stem}" in text:
        return True
    imports = [line for line in text.splitlines() if line.lstrip().startswith(("import ", "from "))]
    return any(word[0] == stem for line in imports for word in _WORD.finditer(line))


def _reason(path: str, hooks: dict[str, str]) -> str:
    file_name = os.path.basename(path)
    if path.endswith((".py", DESCRIPTION_SUFFIX)) and _is_a_hook(path):
        return f"{os.path.basename(hooks[hook_name(file_name)])} has the same name"
    description = f"{os.path.splitext(file_name)[0]}{DESCRIPTION_SUFFIX}"
    if path.endswith(".py"):
        return f"it has no event function, such as pre_tool_use, and no {description} names it"
    return f"no description, such as {description}, names it"


def _text(path: str) -> str:
    try:
        return read_bytes(path, _MOST_BYTES).decode(errors="replace")
    except OSError:
        return ""
