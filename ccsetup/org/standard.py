"""Checks `standard.toml` and the organisation's hooks, and turns them into template files."""

import json
import re
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from packaging.version import InvalidVersion
from packaging.version import Version as Number

from ccsetup.base import files, tomldoc
from ccsetup.base.files import File
from ccsetup.engine.config.catalog import Catalog, Option
from ccsetup.engine.config.install import DESCRIPTION_SUFFIX, custom_hooks, events_of
from ccsetup.engine.config.options import BadValue, suggestion
from ccsetup.engine.config.rule_format import checked_value
from ccsetup.engine.config.standard import NO_STANDARD
from ccsetup.engine.dispatch.command_hooks.definition import definitions
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.org import settings
from ccsetup.repo import command_events, unused_files
from ccsetup.repo.tuning_file import Options

STANDARD = "standard.toml"
HOOKS = "hooks"
MINIMUM = "minimum-version"
COMPILED = "standard.json"
COMPILED_HOOKS = "template/.claude/hooks/ccsetup/org/"
_PLAIN_NAME = re.compile(r"[\w.-]+(/[\w.-]+)*(?<!\.jinja)")
_MERGES_ENTRIES = "jinja/entries.jinja"

Place = Sequence[str | int]  # The keys and positions that lead to a value.


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.values = tomldoc.read(path).unwrap()

    def fault(self, place: Place, message: str) -> UserError:
        return tomldoc.fault(self.path, place, message)

    def table(self, *place: str, keys: Collection[str] | None = None) -> dict[str, Any]:
        """`keys` are those that it may have; None allows any."""
        table = self.values
        if place:
            table = self.table(*place[:-1]).get(place[-1], {})
        if not isinstance(table, dict):
            raise self.fault(place, f"{'.'.join(place)} must be a table")
        for key in table:
            if keys is not None and key not in keys:
                raise self.fault((*place, key), f"{key} is not known here{suggestion(key, keys)}")
        return table

    def texts(self, table: str, key: str, known: Collection[str] | None = None) -> list[str]:
        listed = self.table(table).get(key, [])
        if not isinstance(listed, list):
            raise self.fault((table, key), f"{key} must be a list")
        for at, text in enumerate(listed):
            if not isinstance(text, str) or not text:
                raise self.fault((table, key, at), f"{key} must hold text in quotes")
            if known is not None and text not in known:
                raise self.fault((table, key, at), f"there is no {text}{suggestion(text, known)}")
        return list(dict.fromkeys(listed))


def compile_standard(root: Path, catalog: Catalog) -> dict[str, File]:
    """The generated files. Raises UserError, with file and line, for any fault."""
    reader = _Reader(root / STANDARD)
    reader.table(keys=("name", "version", MINIMUM, "hooks", "permissions", "settings", "options"))
    name = _name(reader)
    reader.table("hooks", keys=("required", "default"))
    scripts = custom_hooks(str(root / HOOKS))
    catalog = catalog.beside(_released_hooks(root) & scripts.keys(), chosen=[])
    hooks = [*catalog.hooks, *scripts]
    options = Options(catalog, NO_STANDARD, list(scripts))
    values = _values(reader, options, hooks)
    locked = _locked(reader, options, values)
    default = reader.texts("hooks", "default", hooks)
    events = {event for hook, path in scripts.items() for event in _events(hook, path, catalog)}
    standard: dict[str, object] = {
        "name": name,
        "required": _required(reader, hooks, values),
        "default": [hook for hook in default if hook not in scripts],
        "options": values,
        "locked": locked,
        **_settings(reader),
        "hooks": list(scripts),
        "events": sorted(events),
    }
    if minimum := _minimum(reader):
        standard["minimum_version"] = minimum
    if needs := _command_events(root / HOOKS):
        standard["command_events"] = needs
    return {COMPILED: _json_for_copier(standard), **_hook_files(root / HOOKS)}


def _released_hooks(root: Path) -> set[str]:
    """The organisation's own. No team can have a built-in hook of such a name installed."""
    path = root / COMPILED
    return set(Document(files.read(path), path).get("hooks") or [])


def _name(reader: _Reader) -> str:
    name = reader.table().get("name")
    if not isinstance(name, str) or not name.strip():
        raise reader.fault(("name",), "name must give the organisation's name, in quotes")
    return name


def _minimum(reader: _Reader) -> str:
    minimum: str = reader.table().get(MINIMUM, "")
    try:
        if minimum != "":
            Number(minimum)
    except (InvalidVersion, TypeError):
        message = f'{MINIMUM} must be a release in quotes, such as "1.2"'
        raise reader.fault((MINIMUM,), message) from None
    return minimum


def _required(reader: _Reader, hooks: list[str], values: dict[str, dict[str, Any]]) -> list[str]:
    required = reader.texts("hooks", "required", hooks)
    for hook in required:
        if values.get(hook, {}).get("enabled") is False:
            place = ("options", hook, "enabled")
            raise reader.fault(place, f"{hook} is required, so it must be on")
    return required


def _locked(reader: _Reader, options: Options, values: dict[str, dict[str, Any]]) -> list[str]:
    """With wildcards expanded, since the hooks read exact keys only."""
    valued = [f"{hook}.{key}" for hook in values for key in values[hook]]
    known = [*options.specs, *valued]
    locked = []
    for pattern in reader.texts("options", "locked"):
        keys = _matching(pattern, known, options)
        if not keys:
            at = reader.table("options")["locked"].index(pattern)
            message = f"there is no {pattern}{suggestion(pattern, known)}"
            raise reader.fault(("options", "locked", at), message)
        locked += keys
    return list(dict.fromkeys(locked))


def _matching(pattern: str, known: list[str], options: Options) -> list[str]:
    if pattern in known:
        return [pattern]
    # What a team adds to such a list takes nothing away, so only its own name locks it.
    additive = [key for key, spec in options.specs.items() if spec.is_additive]
    return [key for key in known if fnmatchcase(key, pattern) and key not in additive]


def _settings(reader: _Reader) -> dict[str, object]:
    """The rules and settings as written, and as `entries` for a repository's settings.json."""
    permissions = reader.table("permissions", keys=settings.RULE_LISTS)
    rules = {name: reader.texts("permissions", name) for name in settings.RULE_LISTS}
    others = reader.table("settings")
    for fault in settings.faults(permissions, others):
        raise reader.fault(fault.place, str(fault).replace("an object", "a table"))
    # Every version of the template takes the deny rules from `deny`.
    beside_deny = {"permissions": {"ask": rules["ask"], "allow": rules["allow"]}}
    entries = [*settings.entries(beside_deny), *settings.entries(others)]
    if entries and not reader.path.parent.joinpath(_MERGES_ENTRIES).exists():
        message = "this template is too old for ask, allow and [settings]. Run: ccsetup org upgrade"
        raise UserError(f"{reader.path}: {message}")
    return {**rules, "settings": others, "entries": entries}


def _json_for_copier(value: object) -> File:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    text = settings.NOT_FOR_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return File(f"{text}\n".encode())


def _values(reader: _Reader, options: Options, hooks: list[str]) -> dict[str, dict[str, Any]]:
    """Each hook's option values, checked."""
    values: dict[str, dict[str, Any]] = {}
    tables = reader.table("options", keys=("locked", *hooks))
    for hook in sorted(tables.keys() - {"locked"}):
        built_in = options.catalog.hooks.get(hook)
        known = built_in.options if built_in else None
        for name, value in reader.table("options", hook, keys=known).items():
            values.setdefault(hook, {})[name] = _value(reader, options, hook, name, value)
    return values


def _value(reader: _Reader, options: Options, hook: str, name: str, value: object) -> object:
    key = f"{hook}.{name}"
    place = ("options", hook, name)
    spec = options.spec(key)
    # Item by item first, so that a fault is given with its own line.
    if spec and spec.type == "array" and isinstance(value, list):
        for at, item in enumerate(value):
            _checked(reader, (*place, at), key, item, spec.item)
    return _checked(reader, place, key, value, spec)


def _checked(reader: _Reader, place: Place, key: str, value: object, spec: Option | None) -> object:
    try:
        if spec:
            value = checked_value(value, spec)
        json.dumps(value, allow_nan=False)
    except ValueError as error:
        field = error.place if isinstance(error, BadValue) else ()
        raise reader.fault((*place, *field), f"{key} {error}") from None
    except TypeError:
        raise reader.fault(place, f"{key} is a date; put it in quotes") from None
    return value


def _events(hook: str, path: str, catalog: Catalog) -> list[str]:
    if hook in catalog.hooks:
        raise UserError(f"{path} has the name of one of ccsetup's hooks. Rename it.")
    if path.endswith(DESCRIPTION_SUFFIX):
        return []  # See `_command_events`.
    try:
        compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
    if events := events_of(path, catalog.events):
        return events
    raise UserError(f"{path} has no function named after an event. Start a helper's name with _.")


def _command_events(folder: Path) -> dict[str, command_events.Need]:
    for file in unused_files.bad_descriptions(folder):
        raise UserError(f"{file.path}: {file.reason}.")
    return command_events.needs(definitions(str(folder)).values())


def _hook_files(folder: Path) -> dict[str, File]:
    found = {name: file for name, file in files.read_folder(folder).items() if name[0] != "."}
    for name in found:
        if not _PLAIN_NAME.fullmatch(name):
            raise UserError(f"Copier would take {folder / name} for a template. Rename it.")
    return {COMPILED_HOOKS + name: files.runnable(name, file) for name, file in found.items()}
