"""`NAME.hook.json`: a command hook's description, with the keys of a Claude Code handler."""

from __future__ import annotations

import os

from ccsetup.engine.config.install import DESCRIPTION_SUFFIX, custom_hooks, hook_name
from ccsetup.engine.config.options import suggestion
from ccsetup.engine.dispatch.command_hooks.events import EVENTS
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SUFFIX = DESCRIPTION_SUFFIX
FOLDER_VARIABLE = "CCSETUP_HOOK_DIR"
SHELLS = ("bash", "powershell")
_TEXT_KEYS = ("event", "matcher", "if", "command", "shell")
_KEYS = (*_TEXT_KEYS, "timeout", "args", "adopted", "$schema")
_MOST_BYTES = 1_000_000


class BadDefinition(ValueError):
    """Names the file, and what is wrong with it."""


class Definition:
    """Raises BadDefinition for `fields` that describe no hook. `path` need not exist."""

    def __init__(self, fields: Any, path: str = f"hook{SUFFIX}") -> None:
        if fault := _fault(fields):
            raise BadDefinition(f"{path}: {fault}")
        self.path = path
        self.folder = os.path.dirname(path)
        self.name = hook_name(os.path.basename(path))
        self.event: str = fields["event"]
        self.rules = EVENTS[self.event]
        self.matcher: str = fields.get("matcher", "")
        self.condition: str = fields.get("if", "")
        self.timeout: float = fields.get("timeout", self.rules.timeout)  # In seconds.
        self.command: str = fields["command"]
        self.args: list[str] | None = fields.get("args")  # With these, no shell is used.
        self.shell: str | None = fields.get("shell")
        self.adopted: Any = fields.get("adopted")  # What `ccsetup adopt` needs to give it back.

    @property
    def is_adopted(self) -> bool:
        return self.adopted is not None

    @property
    def is_from_a_project(self) -> bool:
        return isinstance(self.adopted, dict) and self.adopted.get("from") == "project"

    @property
    def status_message(self) -> str:
        """What an adopted handler showed beside the spinner."""
        handler = self.adopted.get("handler") if isinstance(self.adopted, dict) else None
        return str(handler.get("statusMessage") or "") if isinstance(handler, dict) else ""

    @property
    def words(self) -> list[str]:
        return [self.command, *(self.args or [])]


def read(path: str) -> Definition:
    """Raises BadDefinition."""
    try:
        if os.path.getsize(path) > _MOST_BYTES:
            raise ValueError("it is larger than 1 MB")
        fields = fast.read_json(path)
    except UnicodeError:
        raise BadDefinition(f"{path}: it is not saved as UTF-8") from None
    except (OSError, ValueError) as error:
        raise BadDefinition(f"{path}: it cannot be read as JSON: {error}") from None
    return Definition(fields, path)


def definitions(folder: str) -> dict[str, Definition]:
    """The command hooks in `folder`, by name. `faults` tells of those that are left out."""
    return _read_all(folder)[0]


def faults(folder: str) -> list[str]:
    """A message for each bad description in `folder`."""
    return _read_all(folder)[1]


def _read_all(folder: str) -> tuple[dict[str, Definition], list[str]]:
    good = {}
    bad = []
    for name, path in custom_hooks(folder).items():
        if path.endswith(SUFFIX):
            try:
                good[name] = read(path)
            except BadDefinition as error:
                bad.append(str(error))
    return good, bad


def _fault(fields: Any) -> str | None:
    if not isinstance(fields, dict):
        return "it is not a JSON object"
    for key, value in fields.items():
        if key not in _KEYS:
            return f'"{key}" is not a known key{suggestion(key, _KEYS)}'
        if expected := _expected_instead(key, value):
            return f'"{key}" must be {expected}'
    for key in ("event", "command"):
        if not fields.get(key, "").strip():
            return f'it has no "{key}"'
    if fields["event"] not in EVENTS:
        return f"{fields['event']} is no event{suggestion(fields['event'], tuple(EVENTS))}"
    return None


def _expected_instead(key: str, value: Any) -> str | None:
    if key == "shell" and value not in SHELLS:
        return " or ".join(SHELLS)
    if key in _TEXT_KEYS and not isinstance(value, str):
        return "text"
    if key == "timeout" and not _is_duration(value):
        return "a number of seconds above 0"
    if key == "args" and not _is_list_of_texts(value):
        return "a list of texts"
    return None


def _is_duration(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < float("inf")


def _is_list_of_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
