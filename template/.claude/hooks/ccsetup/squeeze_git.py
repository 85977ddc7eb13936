"""Shortens `git status` and `git diff`. The names of changed files outrank the budget."""

from __future__ import annotations

from collections import Counter

from runtime.fast import Regex
from runtime.shorten import Excerpt
from runtime.terminal import shown_lines

_STATUS_SHARE = 0.06
_MOST_CHARACTERS = 25_000  # Claude Code itself cuts output at 30,000.
_MOST_FOLDERS = 12
_ADVICE = ('  (use "git ', "nothing added to commit", "no changes added to commit")
_FILE_HEADER = Regex(r'diff --git "?\w/.{1,1000} "?\w/(.+?)"?\Z|diff --(?:git|cc) (.+)')


def status(text: str, note: str, required: bool, many: int) -> str | None:
    """Every tracked change, and the untracked files counted by folder."""
    kept, untracked, listing = [], [], False
    for line in shown_lines(text):
        listing = line == "Untracked files:" or (listing and bool(line))
        if line.startswith(("?? ", "? ")) or (listing and line.startswith("\t")):
            untracked.append(line.lstrip("?").strip(' \t"'))
        elif line and not listing and not line.startswith(_ADVICE):
            kept.append(f"{line}\n")
    tracked = "".join(kept)
    if len(untracked) < (1 if required else many) or len(tracked) > _MOST_CHARACTERS:
        return None
    if sum(line.lstrip("\t")[:1] != line[:1] or line[2:3] == " " for line in kept) < len(kept) - 20:
        return None  # Most of this is another command's output.
    room = int(len(text) * _STATUS_SHARE) - len(tracked)
    if not required and len(note) + len(_by_folder(untracked, 3)) > room:
        # The saved file's path would outweigh the summary, and git can list them again.
        note = "\n[ccsetup: `git ls-files -o --exclude-standard` lists them]"
    summaries = (_by_folder(untracked, most) + note for most in range(_MOST_FOLDERS, 3, -1))
    return tracked + next((s for s in summaries if len(s) <= room), _by_folder(untracked, 3) + note)


def _by_folder(paths: list[str], most: int) -> str:
    parents = [path.rstrip("/").split("/")[:-1] for path in paths]
    for depth in (3, 2, 1):
        folders = Counter("/".join(parts[:depth]) or "." for parts in parents)
        if len(folders) <= most:
            break
    largest = folders.most_common(most)
    counts = [f"{folder}/ {count}" for folder, count in largest]
    if others := len(folders) - len(largest):
        counts.append(f"{len(paths) - sum(n for _, n in largest)} in {others} more folders")
    return f"{len(paths)} untracked: {', '.join(counts)}"


def diff(text: str, room: int) -> str | None:
    """A list of every file, then the first changes of as many files as fit."""
    lines = shown_lines(text)
    files: dict[str, list[int]] = {}
    counts = None
    for line in lines:
        if line.startswith("diff --") and (header := _FILE_HEADER.match(line[:2100])):
            counts = files.setdefault(header[1] or header[2], [0, 0])
        elif counts and _is_change(line):
            counts[line[0] == "-"] += 1
    if not files or sum(line[:1] not in "+- @\\" for line in lines) > 20 * len(files) + 20:
        return None  # Most of this is another command's output.
    listing = "".join(f"{path} +{added} -{removed}\n" for path, (added, removed) in files.items())
    if len(listing) > room - 50:
        listing = "".join(f"{path}\n" for path in files)
    if len(listing) > _MOST_CHARACTERS:
        listing = listing[:_MOST_CHARACTERS].rpartition("\n")[0] + "\n"
        listing += f"[... {len(files) - len(listing.splitlines()):,} more files]\n"
    listing = f"[{len(files):,} files changed]\n{listing}"
    if room - len(listing) < 200:
        return listing[:-1]
    excerpt = Excerpt(lines, room - len(listing))
    return listing + excerpt.best(_worth(excerpt.lines), [False] * len(excerpt.lines), tail=False)


def _is_change(line: str) -> bool:
    return line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- "))


def _worth(lines: list[str]) -> list[float]:
    """A file's header outranks its lines, so that no change is shown under another's name."""
    worth, file_worth, changes = [], 1.0, 0
    for line in lines:
        if line.startswith("diff --"):
            file_worth, changes = file_worth * 0.8, 0
        changes += _is_change(line)
        is_context = not (_is_change(line) or line.startswith("@@"))
        weight = 3 if line.startswith("diff --") else 0.3 if is_context else 1
        worth.append(file_worth * weight / (1 + changes / 8))
    return worth
