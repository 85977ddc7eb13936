"""How the repository's formatter lays out JSON, so that a new file of ours passes its check."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ccsetup.engine.system.jsondoc import Document
from ccsetup.engine.toolchain.detection import BIOME_CONFIGS
from ccsetup.engine.toolchain.pre_commit import hooks_in
from ccsetup.repo.target import SCRIPTS

_TAB = "\t"
_DEPTH_OF_OPTIONS = 2
_BIOME_1 = re.compile(r'biomejs\.dev/schemas/1\.|"@biomejs/biome": *"[~^]?1\.')
_PRETTIER = (".prettierrc", ".prettierrc.*", "prettier.config.*", "package.json", ".oxfmtrc.json*")
# Where the options that hold for every file end.
_SPECIAL_CASES = re.compile(r"""\boverrides["']?\s*[:=\]]|"(javascript|css)"\s*:""")
_SECTION = re.compile(r"^\[(.+)\]\s*$", re.MULTILINE)
_COVERS_JSON = re.compile(r"\*+|[*/]+\.(json|\{(.*, *)?json(,.*)?\})")
_COMMENT = re.compile(r"^\s*(#|;|//).*", re.MULTILINE)
_INDENT_ARGUMENT = re.compile(r"--indent[= ](\d)?")
# As `json.dumps` indents a list of texts or numbers.
_FLAT_LIST = re.compile(
    r"^(?P<start>.*\[)\n(?P<items>(?:[ \t]+[\"\w-].*\n)+?)[ \t]*(?P<end>\],?)$", re.MULTILINE
)


@dataclass(frozen=True)
class Style:
    uses_tabs: bool = False
    step: int = 2
    width: int = 80  # A list that fits goes on one line.
    sorts_keys: bool = False

    @property
    def indent(self) -> str:
        return _TAB if self.uses_tabs else " " * self.step

    def dumps(self, value: Any) -> bytes:
        text = json.dumps(value, indent=self.indent, ensure_ascii=False, sort_keys=self.sorts_keys)
        return f"{_FLAT_LIST.sub(self._joined, text)}\n".encode(errors="backslashreplace")

    def fits(self, line: str) -> bool:
        return len(line.expandtabs(self.step)) <= self.width

    def joins(self, option: str, value: Any) -> bool:
        """Whether this value of a hook's option is a list that belongs on one line."""
        if not isinstance(value, list) or any(isinstance(item, dict | list) for item in value):
            return False
        indent = self.indent * _DEPTH_OF_OPTIONS
        return self.fits(f'{indent}"{option}": {json.dumps(value, ensure_ascii=False)},')

    def laid_out(self, before: bytes | None, edited: Document) -> bytes:
        """A file keeps its own layout, unless it is new, or was sorted and has to stay so."""
        was_sorted = self.sorts_keys and before == self.dumps(Document(before, edited.path).get())
        return self.dumps(edited.get()) if before is None or was_sorted else edited.data

    def _joined(self, found: re.Match[str]) -> str:
        items = " ".join(item.strip() for item in found["items"].strip().split("\n"))
        line = f"{found['start']}{items}{found['end']}"
        return line if self.fits(line) else found[0]


def beside(path: Path) -> Style:
    """The style for a file in `.claude`."""
    return in_repository(path.parent.parent, path)


def in_repository(root: Path, path: Path) -> Style:
    """The configuration is read as text, since it may be JSON, YAML, TOML or a program."""
    for hook in hooks_in(str(root)):
        if hook.id == "pretty-format-json" and hook.covers(path.relative_to(root).as_posix()):
            return _of_pretty_format_json(" ".join(hook.args))
    biome = _general_options(root, BIOME_CONFIGS)
    style = Style(uses_tabs=bool(biome))
    for options in (*_editorconfig_sections(root), _general_options(root, _PRETTIER), biome):
        style = _overlaid(style, options)
    return style


def for_our_folders(root: Path) -> dict[str, Any]:
    """The `json_style` answer. It is empty where our folders turn the checkers away."""
    path = root / SCRIPTS / "catalog.json"
    style = in_repository(root, path)
    biome = _general_options(root, BIOME_CONFIGS)
    has_biome_1 = biome and _BIOME_1.search(biome + _text(root / "package.json"))
    if style.width and not has_biome_1:
        return {}
    return {"indent": style.indent, "sort_keys": style.sorts_keys, "width": style.width}


def _of_pretty_format_json(arguments: str) -> Style:
    style = Style(width=0, sorts_keys="--no-sort-keys" not in arguments)
    if indent := _INDENT_ARGUMENT.search(arguments):
        return replace(style, step=int(indent[1])) if indent[1] else replace(style, uses_tabs=True)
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
