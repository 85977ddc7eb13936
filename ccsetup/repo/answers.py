"""The answers file: which hooks, from which version of which template."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ccsetup.base import files
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.text import utf8_text
from ccsetup.repo.entries import Record

_KINDS = {"_src_path": str, "_commit": str, "hooks": list, "shell": str}
_OPTIONAL_KINDS = {
    "custom_events": list,
    "command_events": dict,
    "json_style": dict,
    "user_dir": str,
    "settings_had": dict,
    "settings_added": list,
}
_NOT_CHOICES = ("_src_path", "_commit", "wiring_id", "settings_had", "settings_added")
_ADVICE = "Correct it, or bring it back with git."
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True)
class Answers:
    url: str
    commit: str
    choices: dict[str, Any]  # What the template is rendered from.
    wiring_id: str = ""
    settings_had: dict[str, str] = field(default_factory=dict)
    settings_added: list[Record] = field(default_factory=list)

    @property
    def hooks(self) -> list[str]:
        return list(self.choices["hooks"])

    @property
    def shell(self) -> str:
        return str(self.choices["shell"])


def read(path: Path) -> Answers:
    values = _load(path)
    _check_kinds(values, path)
    choices = {key: value for key, value in values.items() if key not in _NOT_CHOICES}
    _check_keys(choices, path)
    had = values.get("settings_had", {})
    return Answers(
        url=values["_src_path"],
        commit=values["_commit"],
        choices=choices,
        wiring_id=values.get("wiring_id", ""),
        settings_had={str(place): str(text) for place, text in had.items()},
        settings_added=_records(values, path),
    )


def _records(values: dict[str, Any], path: Path) -> list[Record]:
    try:
        return [Record.of(fields) for fields in values.get("settings_added", [])]
    except TypeError:
        raise UserError(f"{path}: `settings_added` has a damaged entry. {_ADVICE}") from None


def _load(path: Path) -> dict[str, Any]:
    try:
        return parse(utf8_text(files.read(path) or b"", path))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}, line {line}: {error.problem}. {_ADVICE}") from None
    except (yaml.YAMLError, ValueError, TypeError):
        raise UserError(f"{path} is not a YAML mapping. {_ADVICE}") from None


def _check_kinds(values: dict[str, Any], path: Path) -> None:
    if isinstance(values.get("_commit"), int | float):
        raise UserError(f"{path}: `_commit` reads as a number. Put it in quotes.")
    optional = {key: kind for key, kind in _OPTIONAL_KINDS.items() if key in values}
    for key, kind in (_KINDS | optional).items():
        value = values.get(key)
        if not isinstance(value, kind) or value == "":
            raise UserError(f"{path}: `{key}` is missing or of the wrong type. {_ADVICE}")


def _check_keys(table: dict[Any, Any], path: Path) -> None:
    for key, value in table.items():
        if not isinstance(key, str):
            raise UserError(f"{path}: the key `{key}` does not read as text. {_ADVICE}")
        if isinstance(value, dict):
            _check_keys(value, path)


def parse(text: str) -> dict[str, Any]:
    return dict(yaml.load(text, _LOADER))


def completed(
    rendered: str, url: str, commit: str, settings_had: dict[str, str], added: Sequence[Record] = ()
) -> bytes:
    """A rendered answers file with its source filled in, byte for byte as Copier writes it."""
    lines = rendered.splitlines(keepends=True)
    heading = "".join(line for line in lines if line.startswith(("#", "---")))
    values = {**parse(rendered), "_src_path": url, "_commit": commit}
    if settings_had:
        values["settings_had"] = settings_had
    if added:
        values["settings_added"] = [record.fields for record in added]
    return (heading + yaml.safe_dump(values, indent=4, allow_unicode=True)).encode()
