"""Writes and deletes state in a folder that may hold other people's files, under any name.

A file is ours if its first line ends in our signature, or is exactly what the first release
writes under that name. Nothing else is overwritten or deleted, and no link is ever ours.
"""

from __future__ import annotations

import os
import stat
import time

from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PRIVATE_FOLDER = 0o700
_PRIVATE_FILE = 0o600
_LONGEST_LINE = 1_000_000
_BUSY_SECONDS = 0.5
_RETRY_SECONDS = 0.01

# White space, because JSON has no comments, and every release must be able to read the value.
_SIGNATURE = b" \t\t \t  \t\n"

GITIGNORE = ".gitignore"
_GITIGNORE_HEADING = b"# Made by ccsetup." + _SIGNATURE
_IGNORE_EVERYTHING = _GITIGNORE_HEADING + b"*\n"

# An empty folder, by which a launcher remembers that it has told the person.
_LAUNCHER_FAILED = "launcher-failed"

# The first release signs nothing. These are its files' names, and their first lines.
_CHECKSUM = "-[0-9a-f]{10,16}"
_UNSIGNED = {
    r"log\.jsonl(\.1)?": (
        rb'\{"time": [\d.]+, "session": "[^"]*", "event": "[^"]*", "tool": "[^"]*", '
        rb'"hook": "[^"]*", "outcome": .*\}'
    ),
    "context-watch": rb'null|\{"tokens": \d+, "size": \d+\}',
    f".+{_CHECKSUM}": rb'\{"session": "[^"]*", "read": \d+, "prompts": \[.*\}',
    rf"process-\d+{_CHECKSUM}": rb'".*"',
    # A long name keeps only its end.
    f"(told-.*|missing-.*|.{{50,60}}){_CHECKSUM}": rb"true",
    f"(stop-check-.*|.{{50,60}}){_CHECKSUM}": rb'\[".*", ("[0-9a-f]{64}"|null)\]',
}


def json_line(value: object) -> bytes:
    return fast.dumps(value).encode() + _SIGNATURE


def read_start(path: str, size: int) -> bytes:
    """The start of a plain file, and nothing for a link, a folder or what cannot be read."""
    try:
        if stat.S_ISREG(os.lstat(path).st_mode):
            with open(path, "rb") as file:
                return file.read(size)
    except OSError:
        pass
    return b""


def is_private_file(path: str) -> bool:
    """Whether `path` is a plain file with the permissions that `create` gives."""
    try:
        mode = os.lstat(path).st_mode
    except OSError:
        return False
    return stat.S_ISREG(mode) and (os.name != "posix" or stat.S_IMODE(mode) == _PRIVATE_FILE)


def is_ours(path: str) -> bool:
    first_line = read_start(path, _LONGEST_LINE).partition(b"\n")[0]
    if first_line.endswith(_SIGNATURE.removesuffix(b"\n")):
        return True
    import re

    name = os.path.basename(path)
    return any(
        re.fullmatch(names, name) and re.fullmatch(lines, first_line)
        for names, lines in _UNSIGNED.items()
    )


def create(path: str, content: bytes) -> None:
    """Raises FileExistsError if the name is taken, even by a broken link."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _PRIVATE_FILE)
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
    except OSError:
        os.remove(path)  # Cut short, it could never be told from another's file.
        raise


def replace(path: str, content: bytes, owns: Callable[[str], bool] = is_ours) -> None:
    _refuse_foreign(path, owns)
    draft = f"{path}.{os.urandom(4).hex()}"
    create(draft, content)
    try:
        _move(draft, path)
    except OSError:
        os.remove(draft)
        raise


def append(path: str, line: bytes) -> None:
    _refuse_foreign(path, _is_our_log)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, _PRIVATE_FILE)
    with open(descriptor, "wb") as file:
        file.write(line)


def rotate(path: str, older: str) -> None:
    """Where `older` is another's, the log starts afresh, so that it stays bounded."""
    if os.path.lexists(older) and not is_ours(older):
        os.remove(path)
    else:
        _move(path, older)


def _move(source: str, target: str) -> None:
    """Windows refuses while another call has either file open, which is never for long."""
    end = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            return os.replace(source, target)
        except PermissionError:
            if os.name != "nt" or time.monotonic() > end:
                raise
            time.sleep(_RETRY_SECONDS)


def _is_our_log(path: str) -> bool:
    """A log is empty, and private, until the call that made it has written its line."""
    is_new = is_private_file(path) and os.path.getsize(path) == 0
    return is_new or is_ours(path)


def _refuse_foreign(path: str, owns: Callable[[str], bool]) -> None:
    if os.path.lexists(path) and not owns(path):
        raise FileExistsError(f"{path} was not made by ccsetup")


def hide_from_git(folder: str, owns: Callable[[str], bool] = is_ours) -> None:
    """Have git ignore our files in `folder`: by name, if anything else is there."""
    path = os.path.join(folder, GITIGNORE)
    if read_start(path, _LONGEST_LINE) == _IGNORE_EVERYTHING:
        return
    from contextlib import suppress

    with suppress(OSError):  # The .gitignore may be another's, and the state is written anyway.
        entries = _entries(folder)
        ours = [os.path.basename(entry) for entry in entries if owns(entry)]
        if len(ours) == len(entries):
            replace(path, _IGNORE_EVERYTHING)
        else:
            patterns = "".join(f"/{name}\n" for name in (GITIGNORE, *ours))
            replace(path, _GITIGNORE_HEADING + os.fsencode(patterns))


def prune_files(folder: str, most: int, seconds: float) -> None:
    """Delete our files that are older than `seconds`, or beyond our newest `most`."""
    from contextlib import suppress

    for path in _surplus(_entries(folder), is_ours, most, seconds):
        with suppress(OSError):
            os.remove(path)


def prune_stores(folder: str, most: int, seconds: float) -> None:
    """The same for the stores in `folder`. What is not ours stays, with the folder around it."""
    from contextlib import suppress

    for store in _surplus(_entries(folder), _is_store, most, seconds):
        with suppress(OSError):
            os.rmdir(os.path.join(store, _LAUNCHER_FAILED))
        with suppress(OSError):
            for path in filter(is_ours, _entries(store)):
                os.remove(path)
            remove_folder(store)


def remove_folder(folder: str) -> None:
    """Remove our .gitignore, then the folder. Raises OSError if anything else is in it."""
    gitignore = os.path.join(folder, GITIGNORE)
    if is_ours(gitignore):
        os.remove(gitignore)
    os.rmdir(folder)


def _is_store(folder: str) -> bool:
    if os.path.islink(folder):
        return False
    try:
        names = os.listdir(folder)
        if names == [_LAUNCHER_FAILED]:
            return not os.listdir(os.path.join(folder, _LAUNCHER_FAILED))
    except OSError:
        return False
    return any(is_ours(os.path.join(folder, name)) for name in names)


def _entries(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in os.listdir(folder) if name != GITIGNORE]


def _surplus(paths: list[str], owns: Callable[[str], bool], most: int, seconds: float) -> list[str]:
    from contextlib import suppress

    ages = {}
    for path in paths:
        with suppress(OSError):  # Another call is pruning too.
            ages[path] = time.time() - os.lstat(path).st_mtime
    surplus = {path for path, age in ages.items() if age > seconds and owns(path)}
    if len(ages) > most:  # Only then is it worth opening them all.
        newest_first = sorted(filter(owns, ages), key=ages.__getitem__)
        surplus.update(newest_first[most:])
    return sorted(surplus)
