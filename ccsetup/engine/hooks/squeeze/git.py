"""Drops the noise from what git prints, and digests a diff or a log that is too long to show."""

from __future__ import annotations

from ccsetup.engine.hooks.squeeze.lines import clipped, each_line, listed
from ccsetup.engine.system.fast import Regex

_MANY_UNTRACKED = 200
_CROWDED_FOLDER = 20
_FOLDER_DEPTH = 2
_LOCK_FILES = (
    *(".lock", ".lockfile", "-lock.json", ".lock.json", "-lock.yaml", ".lock.hcl", "go.sum"),
    *("go.work.sum", "npm-shrinkwrap.json", "Package.resolved", ".min.js", ".min.css", ".js.map"),
)
_SMALL_CHANGE = 1500  # Of a lock file, in characters. One version's bump is worth reading.
_MOST_CHANGES = 200  # Shown for one file.
_LINE_CHARACTERS = 200
_FILE_HEADER = Regex(r'diff --git "?\w/.{1,1000} "?\w/(.+?)"?$|diff --(?:git|cc) (.+)')
_PLAIN_HEADER = Regex(r"\+\+\+ ([^\t]+)")
_HEADER = Regex(r"(?m)^diff --git .+\n(?:[^@d\n].*\n|d(?!iff ).*\n){0,8}(?=@@ )")
_END_OF_HUNKS = Regex(r"\n(?![-+ @\\])")
_COMMIT = Regex(r"(?m)^commit ([0-9a-f]{12})[0-9a-f]+.*\n(?:\S.*\n){1,6}\n {4}(.*)")


def without_crowded_folders(text: str) -> str:
    """A status whose untracked files are counted where one folder holds many of them."""
    kept = []
    folders: dict[str, list[str]] = {}
    is_listing = False
    for line in each_line(text):
        is_listing = line == "Untracked files:" or (is_listing and bool(line))
        if line.startswith(("?? ", "? ")) or (is_listing and line.startswith("\t")):
            folders.setdefault(_folder_of(line), []).append(line)
        else:
            kept.append(line)
    untracked = sum(map(len, folders.values()))
    if untracked < _MANY_UNTRACKED:
        return text
    return "\n".join([*kept, f"[{untracked:,} untracked:]", *_counted(folders)])


def _folder_of(line: str) -> str:
    parents = line.lstrip("?").strip(' \t"').rstrip("/").split("/")[:-1]
    return "/".join(parents[:_FOLDER_DEPTH]) or "."


def _counted(folders: dict[str, list[str]]) -> list[str]:
    shown = []
    for folder, lines in folders.items():
        if len(lines) < _CROWDED_FOLDER:
            shown += lines
        else:
            shown.append(f"{folder}/ {len(lines):,} files")
    return shown


def without_lock_files(text: str, command: str) -> str:
    """A diff without the long hunks of generated files, unless `command` names the file."""
    pieces = []
    copied = 0
    for header in _HEADER.finditer(text):
        name = header[0].partition("\n")[0].rstrip('"\r').rpartition("/")[2]
        if not name.endswith(_LOCK_FILES) or name in command or "lock" in command:
            continue
        after = _END_OF_HUNKS.search(text, header.end())
        end = after.start() if after else len(text)
        if end - header.end() > _SMALL_CHANGE:
            added, removed = (text.count(f"\n{sign}", header.end(), end) for sign in "+-")
            pieces.append(text[copied : header.end()])
            pieces.append(f"[... a generated file's hunks hidden: +{added} -{removed}]")
            copied = end
    return "".join([*pieces, text[copied:]])


class _File:
    def __init__(self, path: str) -> None:
        self.path = path
        self.added = 0
        self.removed = 0
        self.changes: list[str] = []

    def read(self, line: str) -> None:
        if line.startswith(("+++ ", "--- ")) or not line.startswith(("+", "-", "@@")):
            return
        self.added += line[0] == "+"
        self.removed += line[0] == "-"
        if len(self.changes) < _MOST_CHANGES and not self.path.endswith(_LOCK_FILES):
            self.changes.append(clipped(line, _LINE_CHARACTERS))


def diff(text: str, room: int, most: int) -> str | None:
    """Every file with its counts and its first changes. The names alone may take `most`."""
    files = _changed_files(text) if "\n@@ " in text else []
    if not files:
        return None
    heading = f"[{len(files):,} files changed, each with its counts and first changes]"
    entries = [f"{file.path} +{file.added} -{file.removed}" for file in files]
    spare = room - len(heading) - sum(len(entry) + 1 for entry in entries)
    # The smallest first, so that what they do not need of their share goes to the others.
    by_size = sorted(range(len(files)), key=lambda at: len(files[at].changes))
    for done, at in enumerate(by_size):
        changes = _first_changes(files[at], share=spare // (len(files) - done))
        entries[at] += changes
        spare -= len(changes)
    return f"{heading}\n{listed(entries, most - len(heading) - 1, 'files')}"


def _changed_files(text: str) -> list[_File]:
    """None of them, if most of `text` is another command's output."""
    pattern = _FILE_HEADER if "diff --git " in text or "diff --cc " in text else _PLAIN_HEADER
    files: dict[str, _File] = {}
    file = None
    other_characters = 0
    for line in each_line(text):
        if header := pattern.match(line):
            path = header[header.lastindex or 0]
            file = files.setdefault(path, _File(path))
        elif file and line[:1] in "+- @\\":
            file.read(line)
        elif not line.startswith(("index ", "new file", "rename ", "similarity ")):
            other_characters += len(line)
    return list(files.values()) if other_characters < len(text) / 2 else []


def _first_changes(file: _File, share: int) -> str:
    shown = ""
    for line in file.changes:
        if len(shown) + len(line) + len("\n\n[...]") > share:
            return f"{shown}\n[...]" if "\n+" in shown or "\n-" in shown else ""
        shown += f"\n{line}"
    return shown


def commits(text: str, room: int) -> str | None:
    """A log of commits, as one line for each."""
    if not text.startswith("commit "):
        return None
    lines = [f"{commit[1]} {clipped(commit[2])}" for commit in _COMMIT.finditer(text)]
    return listed(lines, room, "commits") if len(lines) > 1 else None
