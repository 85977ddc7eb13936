"""How the repository's formatter lays out JSON, so that a new file of ours passes its check."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

_TAB = "\t"
_DEPTH_OF_OPTIONS = 2
_BIOME = ("biome.json", "biome.jsonc")
_PRETTIER = (".prettierrc", ".prettierrc.*", "prettier.config.*", "package.json")
# Where the options that hold for every file end.
_SPECIAL_CASES = re.compile(r"""\boverrides["']?\s*[:=\]]|"(javascript|css)"\s*:""")
_SECTION = re.compile(r"^\[(.+)\]\s*$", re.MULTILINE)
_COVERS_JSON = re.compile(r"\*+|[*/]+\.(json|\{(.*, *)?json(,.*)?\})")
_COMMENT = re.compile(r"^\s*(#|;|//).*", re.MULTILINE)


@dataclass(frozen=True)
class Style:
    uses_tabs: bool = False
    step: int = 2
    width: int = 80

    def dumps(self, value: Any) -> bytes:
        indent = _TAB if self.uses_tabs else " " * self.step
        return (json.dumps(value, indent=indent, ensure_ascii=False) + "\n").encode()

    def joins(self, option: str, value: Any) -> bool:
        """Whether this value of a hook's option is a list that belongs on one line."""
        if not isinstance(value, list) or any(isinstance(item, dict | list) for item in value):
            return False
        line = f'"{option}": {json.dumps(value, ensure_ascii=False)},'
        return _DEPTH_OF_OPTIONS * self.step + len(line) <= self.width


def beside(path: Path) -> Style:
    """The style for a file in `.claude`.

    The configuration is read as text, since it may be JSON, YAML, TOML or a program.
    """
    root = path.parent.parent
    biome = _general_options(root, _BIOME)
    style = Style(uses_tabs=bool(biome))
    for options in (*_editorconfig_sections(root), _general_options(root, _PRETTIER), biome):
        style = _overlaid(style, options)
    return style


def _overlaid(style: Style, options: str) -> Style:
    if kind := _option(options, "indent_style|indentStyle|useTabs", r"\w+"):
        style = replace(style, uses_tabs=kind in ("tab", "true"))
    if step := _option(options, "indent_size|indentWidth|tabWidth", "[1-8]"):
        style = replace(style, step=int(step))
    if width := _option(options, "max_line_length|lineWidth|printWidth", r"\d{2,4}"):
        style = replace(style, width=int(width))
    return style


def _option(options: str, names: str, value: str) -> str | None:
    found = re.search(rf"""\b(?:{names})["']?\s*[:=]\s*["']?({value})\b""", options)
    return found[1] if found else None


def _general_options(root: Path, patterns: tuple[str, ...]) -> str:
    paths = [path for pattern in patterns for path in sorted(root.glob(pattern))]
    return "".join(_SPECIAL_CASES.split(_text(path))[0] for path in paths)


def _editorconfig_sections(root: Path) -> list[str]:
    _, *parts = _SECTION.split(_text(root / ".editorconfig"))
    sections = zip(parts[::2], parts[1::2], strict=True)
    return [options for names, options in sections if _COVERS_JSON.fullmatch(names)]


def _text(path: Path) -> str:
    if not path.is_file():
        return ""
    return _COMMENT.sub("", path.read_text(encoding="utf-8-sig", errors="replace"))
