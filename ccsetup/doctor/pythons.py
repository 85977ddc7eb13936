"""Checks that Python starts: a Store stub or a dead shim is on PATH like the real thing.

This alone starts a program, by a fixed name on the person's own PATH, and never a repository's.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from ccsetup.doctor.findings import Finding
from ccsetup.doctor.invocation import Invocation
from ccsetup.engine.system import state

_NAMES = ("python3", "python")
_LAUNCHERS_CHOICES = (("python3",), ("python",), ("py", "-3"))
_IS_NEW_ENOUGH = ("-I", "-S", "-c", "import sys; sys.exit(sys.version_info < (3, 9))")
_STARTS = ("-I", "-S", "-c", "")
_PROBE_SECONDS = 10
_CHOSEN = "CCSETUP_PYTHON"


def check(calls: list[Invocation], root: Path, settings_env: set[str]) -> Iterator[Finding]:
    if "PATH" in settings_env:
        return  # The hooks look in other places than this process does.
    ours = [call for call in calls if call.handler.is_ours]
    if ours and _CHOSEN not in settings_env and _launcher_finds_none(root):
        message = "No Python 3.9 or later starts as python3, python or py -3, so no hook runs."
        yield ours[0].finding("interpreter", "error", message, "Install one, or put it on PATH.")
    yield from _dead_stand_ins([call for call in calls if not call.handler.is_ours], root)


def _dead_stand_ins(calls: list[Invocation], root: Path) -> Iterator[Finding]:
    for name in _NAMES:
        needing = [call for call in calls if _needs(call, name)]
        if needing and shutil.which(name) and _fails(root, name, *_STARTS):
            message = f"{name} is on PATH but does not start, so the hook fails here."
            fix = "It may be a stub or a broken shim. Put a real Python before it on PATH."
            yield from (call.finding("interpreter", "error", message, fix) for call in needing)


def _needs(call: Invocation, name: str) -> bool:
    has_a_fallback = "||" in call.text
    started = [program.path for program in call.programs]
    started += [script.interpreter or "" for script in call.scripts if script.runner is None]
    return name in started and not has_a_fallback


def _launcher_finds_none(root: Path) -> bool:
    if any(os.access(path, os.X_OK) for path in _known_to_the_launcher()):
        return False
    return all(_fails(root, *words, *_IS_NEW_ENOUGH) for words in _LAUNCHERS_CHOICES)


def _known_to_the_launcher() -> Iterator[bytes]:
    yield os.fsencode(os.environ.get(_CHOSEN, ""))
    note = Path(state.root(), "python")
    if os.path.isfile(note) and os.access(note, os.R_OK):
        yield note.read_bytes().replace(b"\0", b"").strip()


def _fails(root: Path, name: str, *arguments: str) -> bool:
    """False also for a program that may not be tried, or is slow to answer."""
    program = shutil.which(name)
    if not program:
        return True
    if _may_be_a_repositorys(program, root):
        return False
    # A shim goes by PATH, and by files such as .python-version in the folder where it starts.
    folders = [each for each in os.get_exec_path() if not _may_be_a_repositorys(each, root)]
    try:
        done = subprocess.run(
            [program, *arguments],
            cwd=root.anchor,
            env={**os.environ, "PATH": os.pathsep.join(folders), "PWD": root.anchor},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PROBE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return False
    except OSError:
        return True
    return done.returncode != 0


def _may_be_a_repositorys(name: str, root: Path) -> bool:
    path = Path(name)
    if not path.is_absolute():
        return True
    repositories = [root.resolve()]
    if not Path.home().is_relative_to(Path.cwd()):
        repositories.append(Path.cwd())
    places = (path, Path(os.path.realpath(path.parent)), Path(os.path.realpath(path)))
    return any(place.is_relative_to(each) for place in places for each in repositories)
