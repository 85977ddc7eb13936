"""Checks `standard.toml` and the organisation's hooks, and turns them into template files."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ccsetup.base import files, tomldoc
from ccsetup.base.errors import UserError
from ccsetup.base.files import File
from ccsetup.repo.tuning_file import Options
from runtime.catalog import Catalog
from runtime.install import custom_hooks, events_of
from runtime.options import checked, suggestion
from runtime.standard import NO_STANDARD

STANDARD = "standard.toml"
HOOKS = "hooks"
COMPILED = "standard.json"
COMPILED_HOOKS = "template/.claude/hooks/ccsetup/org/"
_PLAIN_NAME = re.compile(r"[\w.-]+(/[\w.-]+)*(?<!\.jinja)")
# Copier reads the JSON as YAML, which refuses these or takes them for line ends.
_NOT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.values = tomldoc.read(path).unwrap()

    def fault(self, place: Sequence[str | int], message: str) -> UserError:
        return tomldoc.fault(self.path, place, message)

    def table(self, *place: str, keys: Iterable[str] | None = None) -> dict[str, Any]:
        table = self.table(*place[:-1]).get(place[-1], {}) if place else self.values
        if not isinstance(table, dict):
            raise self.fault(place, f"{'.'.join(place)} must be a table")
        for key in table if keys is not None else ():
            if key not in (keys or ()):
                raise self.fault(
                    (*place, key), f"{key} is not known here{suggestion(key, keys or ())}"
                )
        return table

    def texts(self, table: str, key: str, known: Iterable[str] | None = None) -> list[str]:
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
    reader, scripts = _Reader(root / STANDARD), custom_hooks(str(root / HOOKS))
    name = reader.table(keys=("name", "version", "hooks", "permissions", "options")).get("name")
    if not isinstance(name, str) or not name.strip():
        raise reader.fault(("name",), "name must give the organisation's name, in quotes")
    reader.table("hooks", keys=("required", "default"))
    reader.table("permissions", keys=("deny",))
    hooks, options = [*catalog.hooks, *scripts], Options(catalog, NO_STANDARD, list(scripts))
    values = _values(reader, options, hooks)
    lockable = [*options.specs, *(f"{hook}.{key}" for hook in values for key in values[hook])]
    required = reader.texts("hooks", "required", hooks)
    for hook in required:
        if values.get(hook, {}).get("enabled") is False:
            raise reader.fault(
                ("options", hook, "enabled"), f"{hook} is required, so it must be on"
            )
    events = {event for hook, path in scripts.items() for event in _events(hook, path, catalog)}
    standard = {
        "name": name,
        "required": required,
        "default": [
            hook for hook in reader.texts("hooks", "default", hooks) if hook not in scripts
        ],
        "options": values,
        "locked": reader.texts("options", "locked", lockable),
        "deny": reader.texts("permissions", "deny"),
        "hooks": list(scripts),
        "events": sorted(events),
    }
    text = json.dumps(standard, indent=2, ensure_ascii=False)
    text = _NOT_FOR_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return {COMPILED: File(f"{text}\n".encode()), **_hook_files(root / HOOKS)}


def _values(reader: _Reader, options: Options, hooks: list[str]) -> dict[str, dict[str, Any]]:
    values: dict[str, dict[str, Any]] = {}
    for hook in reader.table("options", keys=("locked", *hooks)).keys() - {"locked"}:
        built_in = options.catalog.hooks.get(hook)
        known = built_in.options if built_in else None
        for name, value in reader.table("options", hook, keys=known).items():
            key, place = f"{hook}.{name}", ("options", hook, name)
            spec = options.spec(key)
            parts: list[tuple[Sequence[str | int], Any, Any]] = [(place, value, spec)]
            if spec and isinstance(value, list) and spec.type == "array":
                parts[:0] = [((*place, at), item, spec.item) for at, item in enumerate(value)]
            for where, part, its_spec in parts:
                try:
                    value = checked(part, its_spec) if its_spec else part
                    json.dumps(value, allow_nan=False)
                except ValueError as error:
                    raise reader.fault(where, f"{key} {error}") from None
                except TypeError:
                    raise reader.fault(where, f"{key} is a date; put it in quotes") from None
            values.setdefault(hook, {})[name] = value
    return dict(sorted(values.items()))


def _events(hook: str, path: str, catalog: Catalog) -> list[str]:
    if hook in catalog.hooks:
        raise UserError(f"{path} has the name of one of ccsetup's hooks. Rename it.")
    try:
        compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
    if events := events_of(path, catalog.events):
        return events
    raise UserError(f"{path} has no function named after an event. Start a helper's name with _.")


def _hook_files(folder: Path) -> dict[str, File]:
    found = {name: file for name, file in files.read_folder(folder).items() if name[0] != "."}
    for name in found:
        if not _PLAIN_NAME.fullmatch(name):
            raise UserError(f"Copier would take {folder / name} for a template. Rename it.")
    return {COMPILED_HOOKS + name: file for name, file in found.items()}
