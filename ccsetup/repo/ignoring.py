"""The files of an install that git ignores, and the .gitignore lines that would share them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ccsetup.base import files, git
from ccsetup.engine.config.install import custom_hooks
from ccsetup.engine.system.gitignore import IgnorePatterns
from ccsetup.repo.target import ACCEPTED, CUSTOM, OUR_FOLDERS, SCRIPTS, SETTINGS, TUNING, Target

GITIGNORE = ".gitignore"
_LAUNCHER = f"{SCRIPTS}run"
_RUNNING_SUFFIXES = (".py", ".zip", ".json", ".js")
_HEADING = "# The Claude Code hooks that everyone needs"
_COPIER_HARMS = (
    "Git ignores the scripts, so plain `copier update` loses edits to them and can delete them. "
    "Use `ccsetup update`."
)


def needed(target: Target, rendered: Iterable[str] = ()) -> list[str]:
    """What a clone must have: the template's files where they are known, and all that runs."""
    paths = [path for folder in OUR_FOLDERS for path in target.path(folder).rglob("*")]
    running = [path for path in paths if path.suffix in _RUNNING_SUFFIXES]
    own = [
        *map(Path, custom_hooks(str(target.path(CUSTOM))).values()),
        *map(target.path, (TUNING, ACCEPTED)),
    ]
    on_disk = [path for path in (*running, *own) if os.path.isfile(path)]
    names = [os.path.relpath(path, target.root).replace(os.sep, "/") for path in on_disk]
    return sorted({target.answers_path.name, SETTINGS, _LAUNCHER, *names, *rendered})


def ignored(target: Target, names: list[str]) -> list[str]:
    """A tracked file is never ignored, whatever the patterns say."""
    if target.is_user:
        return []
    # Git refuses a path that leads through a link, and judges the place where it ends.
    root = target.root.resolve()
    real = {name: (root / name).resolve() for name in names}
    asked = {os.fsencode(path): name for name, path in real.items() if path.is_relative_to(root)}
    with suppress(git.GitError):  # Git ignores none of them, or there is no repository.
        found = git.output(root, "check-ignore", "-z", "--stdin", stdin=b"\0".join(asked))
        return [asked[path] for path in found.split(b"\0") if path]
    return []


@dataclass(frozen=True)
class Sharing:
    """The files that a clone needs, and those of them that git ignores."""

    needed: list[str]
    ignored: list[str]

    @property
    def gaps(self) -> list[str]:
        """To ignore all of .claude may be a choice. To ignore a part of it breaks every clone."""
        shared = {*self.needed} - {*self.ignored}
        return self.ignored if any(name.startswith(".claude/") for name in shared) else []


def sharing(target: Target, names: list[str]) -> Sharing:
    return Sharing(names, ignored(target, names))


def cure(target: Target, names: list[str]) -> list[str]:
    """Lines for the end of .gitignore that let these files in, and nothing else.

    Git never looks into an ignored folder. So each such folder is let in, and all in it is ignored
    again, except in our own folders, which later versions add to.
    """
    if target.is_user:
        return []
    present = _gitignore(target).decode("utf-8-sig", errors="replace").splitlines()
    lines: list[str] = []
    for name in sorted({*names, TUNING, ACCEPTED}):
        for folder in reversed(PurePosixPath(name).parents[:-1]):
            if IgnorePatterns(present + lines).matches(str(folder), is_folder=True):
                lines.append(f"!/{folder}/")
                if not f"{folder}/".startswith(OUR_FOLDERS):
                    lines.append(f"/{folder}/*")
        if IgnorePatterns(present + lines).matches(name):
            lines.append(f"!/{name}")
    return lines


def with_lines(target: Target, lines: list[str]) -> bytes:
    """The new content of .gitignore."""
    old = _gitignore(target)
    end = b"\r\n" if b"\r\n" in old else b"\n"
    gap = end if old.endswith(b"\n") else end * 2
    return old + gap + b"".join(os.fsencode(line) + end for line in (_HEADING, *lines))


def _gitignore(target: Target) -> bytes:
    return files.read(target.root / GITIGNORE) or b""


def lack(left_out: list[str]) -> str:
    names = left_out
    if _LAUNCHER in left_out:  # Then the scripts are too many to read through.
        names = [SCRIPTS if name.startswith(SCRIPTS) else name for name in left_out]
    listed = ", ".join(dict.fromkeys(names))
    return f"Git ignores these files, so a clone or a cloud session lacks them: {listed}."


def remedy(target: Target, names: list[str]) -> str:
    if lines := cure(target, names):
        return "\n".join([f"Add these lines to the end of {GITIGNORE}, and commit:", *lines])
    return "Add them with `git add --force`. `git check-ignore -v FILE` names the rule."


def warnings(target: Target, found: Sharing) -> list[str]:
    if not found.ignored:
        return []
    about_copier = [_COPIER_HARMS] if _LAUNCHER in found.ignored else []
    return [lack(found.ignored), remedy(target, found.needed), *about_copier]
