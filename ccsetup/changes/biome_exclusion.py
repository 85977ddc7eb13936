"""Puts our folders in Biome 1's `files.ignore`, as it reads no configuration inside them.

Biome checks the layout of this file too, and allows comments in it. So it is edited as text.
"""

import re
from pathlib import Path

from ccsetup.engine.toolchain.detection import read
from ccsetup.repo import json_style

# Without the last star it would cover the folders, but not a file named on the command line.
_ITEM = '".claude/*/ccsetup*"'
_TEXT = r'"(?:[^"\\\n]|\\.)*"'
_VERSION_1 = re.compile(r'biomejs\.dev/schemas/1\.|"@biomejs/biome": *"[~^]?1\.')
# How each container opens, the innermost first, and what goes at its start.
_ADDITIONS = {
    re.compile(rf'"files": *\{{(?:{_TEXT}|[^"}}])*?"ignore": *\[(\s*)'): _ITEM,
    re.compile(r'"files": *\{(\s*)'): f'"ignore": [{_ITEM}]',
    re.compile(r"^\ufeff?\{(\s*)", re.MULTILINE): f'"files": {{ "ignore": [{_ITEM}] }}',
}
_LIST = re.compile(
    rf'(?P<indent>\r?\n[ \t]*)"ignore": \[\s*(?P<items>{re.escape(_ITEM)}(?:,\s*{_TEXT})+)\s*\]'
)


def configurations(root: Path) -> list[Path]:
    return [root / "biome.json", root / "biome.jsonc"]


def added(path: Path, text: str) -> str:
    if "ccsetup" in text or not _VERSION_1.search(text + read(path.parent / "package.json")):
        return text
    for opening, addition in _ADDITIONS.items():
        if found := opening.search(text):
            before, after = text[: found.end()], text[found.end() :]
            if after.startswith("}"):
                addition = f" {addition} "
            elif not after.startswith("]"):
                addition += f",{found[1] or ' '}"
            return _with_list_laid_out(path, before + addition + after, is_leaving=False)
    return text


def removed(path: Path, text: str) -> str:
    text = _with_list_laid_out(path, text, is_leaving=True)
    for opening, addition in reversed(_ADDITIONS.items()):
        found = opening.search(text)
        if found and text.startswith(addition, found.end()):
            after = text[found.end() + len(addition) :].lstrip()
            if after.startswith(","):
                return text[: found.end()] + after.removeprefix(",").lstrip()
            return text[: found.start(1)] + after
    return text


def _with_list_laid_out(path: Path, text: str, is_leaving: bool) -> str:
    """Where our item alone makes the list too long for one line."""
    found = _LIST.search(text)
    if not found:
        return text
    style = json_style.in_repository(path.parent, path)
    indent, items = found["indent"], re.findall(_TEXT, found["items"])
    joined = f'{indent}"ignore": [{", ".join(items)}]'
    comma = "," if text.startswith(",", found.end()) else ""
    line = joined.lstrip("\r\n") + comma
    if style.fits(line) or not style.fits(line.replace(f"{_ITEM}, ", "")):
        return text
    lines = ",".join(indent + style.indent + item for item in items)
    wanted = joined if is_leaving else f'{indent}"ignore": [{lines}{indent}]'
    return text[: found.start()] + wanted + text[found.end() :]
