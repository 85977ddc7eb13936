"""An adopted handler as its `NAME.hook.json`, and what that file keeps for giving it back."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ccsetup.adopt.removal import Cut
from ccsetup.base import files
from ccsetup.doctor import repairs
from ccsetup.doctor.findings import Scope
from ccsetup.doctor.invocation import CURRENT, Invocation
from ccsetup.engine.dispatch.command_hooks.definition import definitions
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import CUSTOM, Target

_HANDLER_KEYS = ("if", "timeout", "command", "args", "shell")
_KEYS_OF_IDENTITY = ("event", "matcher", "if", "command", "args", "shell")

Values = dict[str, Any]  # The JSON of a description, without `adopted`.


@dataclass(frozen=True)
class Description:
    path: Path
    values: Values
    scope: Scope  # `sync` copies a project's descriptions to the user level, whose they never were.
    # What the handler and its entry held besides, such as a comment.
    handler_keys: dict[str, Any] = field(default_factory=dict)
    entry_keys: dict[str, Any] = field(default_factory=dict)
    cut: Cut | None = None

    @property
    def fields(self) -> Values:
        """All that its file holds."""
        origin = {
            "from": self.scope,
            "handler": self.handler_keys,
            "entry": self.entry_keys,
            "cut": self.cut and asdict(self.cut),
        }
        adopted = {key: value for key, value in origin.items() if value}
        return {**self.values, "adopted": adopted}

    @property
    def entry(self) -> dict[str, Any]:
        """As it stands in an event's list in settings.json."""
        fields = _only(self.values, _HANDLER_KEYS)
        handler = {"type": "command", **self.handler_keys, **fields}
        return {**_only(self.values, ("matcher",)), **self.entry_keys, "hooks": [handler]}

    def describes(self, call: Invocation) -> bool:
        identity = _only({"matcher": "", **self.values}, _KEYS_OF_IDENTITY)
        forms = (_as_written(call), values_of(call))
        return any(_only({"matcher": "", **form}, _KEYS_OF_IDENTITY) == identity for form in forms)


def scope_of(target: Target) -> Scope:
    return "user" if target.is_user else "project"


def described(call: Invocation, path: Path) -> Description:
    entry = call.file.document.get(*call.handler.group_place)
    return Description(
        path,
        values_of(call),
        call.file.scope,
        handler_keys=_without(call.handler.fields, ("type", *_HANDLER_KEYS)),
        entry_keys=_without(entry, ("matcher", "hooks")),
    )


def values_of(call: Invocation) -> Values:
    """With each of the project's scripts named so that it is found after `cd`."""
    values = _as_written(call)
    if not call.is_sh:
        return values
    for script in call.scripts:
        if script.resolved.startswith(f"{CURRENT}/") and script.path and script.path.is_file():
            values["command"] = repairs.anchored(values["command"], script.word)
    return values


def _as_written(call: Invocation) -> Values:
    values: Values = {"event": call.handler.event}
    if call.handler.matcher:
        values["matcher"] = call.handler.matcher
    return values | _only(call.handler.fields, _HANDLER_KEYS)


def adopted_in(target: Target) -> dict[str, Description]:
    """Those that came from this target's own settings, by name."""
    found = {}
    for name, definition in definitions(str(target.path(CUSTOM))).items():
        origin = _object(definition.adopted)
        if definition.is_adopted and origin.get("from", "project") == scope_of(target):
            path = Path(definition.path)
            values = _without(Document(files.read(path), path).get(), ("adopted", "$schema"))
            kept = (_object(origin.get("handler")), _object(origin.get("entry")))
            found[name] = Description(path, values, scope_of(target), *kept, _cut(origin))
    return found


def turned_off(tuning: Path) -> set[str]:
    with suppress(UserError):  # The hooks ignore a broken file too.
        sections = Document(files.read(tuning), tuning).get().items()
        return {name for name, options in sections if _object(options).get("enabled") is False}
    return set()


def _cut(origin: dict[str, Any]) -> Cut | None:
    match origin.get("cut"):
        case {"text": str(text), "at": int(at), "seal": str(seal)}:
            return Cut(text, at, seal)
    return None


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _only(fields: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: fields[key] for key in keys if key in fields}


def _without(fields: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in keys}
