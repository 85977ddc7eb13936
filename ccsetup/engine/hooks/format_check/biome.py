"""Reads whether Biome's formatter is on. Many repositories use Biome only as their linter."""

from __future__ import annotations

import os

from ccsetup.engine.system.fast import Regex, loads
from ccsetup.engine.system.gitignore import IgnorePatterns
from ccsetup.engine.toolchain.detection import BIOME_CONFIGS, read
from ccsetup.engine.toolchain.wildcards import alternatives

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.toolchain.edited import EditedFile

_ROOT_CONFIGURATION = "//"
_LANGUAGES = {".json": "json", ".jsonc": "json", ".css": "css", ".graphql": "graphql"}
_USUAL_LANGUAGE = "javascript"
_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = Regex(rf"(?s){_STRING}|//[^\n]*|/\*.*?\*/")
_LAST_COMMA = Regex(rf"{_STRING}|,(?=\s*[\]}}])")


def formats(folders: list[str], file: EditedFile | None) -> bool:
    """Whether it formats `file`, or with no file any language. `folders` go up to the root."""
    paths = [os.path.join(folder, name) for folder in folders for name in BIOME_CONFIGS]
    found = list(filter(os.path.isfile, paths))
    if not found:
        return True
    layers = _layers(found[0], root_configuration=found[-1])
    if file is None:
        return any(_is_on(layers, each) for each in (_USUAL_LANGUAGE, *_LANGUAGES.values()))
    return _formats_path(layers, file.path_from(os.path.dirname(found[0])))


def _formats_path(layers: list[dict[str, Any]], path: str) -> bool:
    if not all(_includes(layer.get("formatter"), path) for layer in layers):
        return False
    language = _LANGUAGES.get(os.path.splitext(path)[1], _USUAL_LANGUAGE)
    is_on = _is_on(layers, language)
    for layer in layers:
        for override in _list(layer, "overrides"):
            if _includes(override, path):
                is_on = _is_on([override], language, default=is_on)
    return is_on


def _layers(path: str, root_configuration: str) -> list[dict[str, Any]]:
    """Those that a configuration extends, and then itself."""
    own = _read(path)
    if own.get("extends") == _ROOT_CONFIGURATION and path != root_configuration:
        return [*_layers(root_configuration, root_configuration), own]
    bases = [os.path.join(os.path.dirname(path), str(name)) for name in _list(own, "extends")]
    return [*map(_read, bases), own]


def _read(path: str) -> dict[str, Any]:
    """Empty for a broken file, so that Biome is run and names the fault."""
    text = read(path)
    for extra in (_COMMENT, _LAST_COMMA):
        text = extra.sub(lambda found: found[1] or "", text)
    try:
        configuration = loads(text)
    except ValueError:
        return {}
    return configuration if isinstance(configuration, dict) else {}


def _is_on(layers: list[dict[str, Any]], language: str, default: bool = True) -> bool:
    """A language's own switch comes before the general one, and a later layer's first."""
    for keys in ((language, "formatter", "enabled"), ("formatter", "enabled")):
        for layer in reversed(layers):
            if isinstance(switch := _at(layer, *keys), bool):
                return switch
    return default


def _includes(section: object, path: str) -> bool:
    """Biome 2 has `includes`, from the configuration's folder. Biome 1 has the other two."""
    if patterns := _list(section, "includes"):
        is_included = False
        for pattern in map(str, patterns):
            if _matches([f"/{pattern.lstrip('!').removeprefix('./')}"], path):
                is_included = not pattern.startswith("!")
        return is_included
    include = _list(section, "include")
    return (not include or _matches(include, path)) and not _matches(_list(section, "ignore"), path)


def _matches(patterns: list[Any], path: str) -> bool:
    lines = [line for each in patterns for line in alternatives(str(each).removeprefix("./"))]
    return IgnorePatterns(lines).matches(path)


def _list(section: object, key: str) -> list[Any]:
    value = _at(section, key)
    return value if isinstance(value, list) else []


def _at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
