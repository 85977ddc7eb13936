"""Digests the hits of a search by file, and a list of paths by folder."""

from __future__ import annotations

from ccsetup.engine.hooks.squeeze.lines import clipped, each_line, listed
from ccsetup.engine.system.fast import Regex

_HIT = Regex(r"((?:[A-Za-z]:)?[^:\s][^:]{0,300}):")
_FILE = Regex(r"[^\d\s]\S*[/\\].*\S|\S+\.[A-Za-z]\w{0,9}|[A-Z][a-z]+file")
_CONTEXT = Regex(r"--$|\S+-\d+-")
_PATH = Regex(r"[^\s:]{1,300}/[^:\t]{0,300}")
_SAMPLE_CHARACTERS = 20_000
_REGULAR_SHARE = 0.8
_MOST_GROUPS = 50_000
_MOST_SHOWN = 20  # For one file or folder.
_LINE_CHARACTERS = 160
_OTHERS = "(others)"


class _Group:
    def __init__(self) -> None:
        self.count = 0
        self.first: list[str] = []


def hits(text: str, room: int, most: int) -> str | None:
    """Every file with its count and its first hits. The names alone may take `most`."""
    sample = [line for line in each_line(text[:_SAMPLE_CHARACTERS]) if not _CONTEXT.match(line)]
    if not sample or sum(bool(_file_in(line)) for line in sample) < len(sample) * _REGULAR_SHARE:
        return None
    files: dict[str, _Group] = {}
    for line in each_line(text):
        if name := _file_in(line):
            _add(files, name, line[len(name) + 1 :])
    return _shown(files, "hits", "files", room, most)


def paths(text: str, room: int, most: int) -> str | None:
    """Every folder with its count and its first names."""
    sample = list(each_line(text[:_SAMPLE_CHARACTERS]))
    if sum(bool(_PATH.fullmatch(line)) for line in sample) < len(sample) * _REGULAR_SHARE:
        return None
    for depth in (20, 4, 3, 2, 1):
        folders = _by_folder(text, depth)
        if sum(len(name) + len(" (100)\n") for name in folders) <= room:
            break
    return _shown(folders, "paths", "folders", room, most)


def _file_in(line: str) -> str | None:
    hit = _HIT.match(line)
    if hit and _FILE.fullmatch(hit[1]) and not _CONTEXT.match(hit[1]):
        return hit[1]
    return None


def _by_folder(text: str, depth: int) -> dict[str, _Group]:
    folders: dict[str, _Group] = {}
    for line in each_line(text):
        parents = line.rstrip("/").split("/")[:-1]
        folder = "/".join(parents[:depth] or ["."]) + "/"
        _add(folders, folder, line.removeprefix(folder))
    return folders


def _add(groups: dict[str, _Group], name: str, line: str) -> None:
    if name not in groups:
        name = name if len(groups) < _MOST_GROUPS else _OTHERS
        groups.setdefault(name, _Group())
    group = groups[name]
    group.count += 1
    if len(group.first) < _MOST_SHOWN:
        group.first.append(clipped(line, _LINE_CHARACTERS))


def _shown(groups: dict[str, _Group], items: str, what: str, room: int, most: int) -> str:
    total = sum(group.count for group in groups.values())
    heading = (
        f"[{total:,} {items} in {len(groups):,} {what}, each with its count and first {items}]"
    )
    entries = {name: f"{name} ({group.count:,})" for name, group in groups.items()}
    spare = room - len(heading) - sum(len(entry) + 1 for entry in entries.values())
    for turn in range(_MOST_SHOWN):  # Each gets one line before any gets a second.
        for name, group in groups.items():
            line = f"\n  {group.first[turn]}" if turn < len(group.first) else ""
            spare -= len(line)
            if spare >= 0:
                entries[name] += line
    return f"{heading}\n{listed(list(entries.values()), most - len(heading) - 1, what)}"
