"""Wires a project's hooks in the personal `settings.local.json` as well.

Claude Code loads `settings.json` only when it starts at the root, and only while the branch has
that file. It loads the main checkout's `settings.local.json` in every subfolder and worktree.
The handlers there start a launcher in the git folder, which no branch switch removes.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Optional

from ccsetup.engine.config.install import PERSONAL_SETTINGS
from ccsetup.engine.config.wiring import Handlers, WiredFile, handlers
from ccsetup.engine.system import git
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.engine.system.repository import main_checkout, shared_git_folder

Reader = Callable[[Path], Optional[bytes]]  # None for a file that does not exist.

_FOLDER = "claude-hooks/ccsetup"  # In the git folder.
_EXCLUDED = b"# ccsetup: personal settings\n/.claude/settings.local.json\n"
# Git is started only away from the root. `command` keeps a missing launcher from blocking Claude.
_COMMAND = (
    'cd "$CLAUDE_PROJECT_DIR"; cd ./.git || cd "$(git rev-parse --git-common-dir)"; '
    f"command . {_FOLDER}/run; exit 0"
)
_LAUNCHER = b"""\
# Starts this repository's ccsetup hooks where Claude Code has not loaded .claude/settings.json.
# ccsetup writes this file, and .claude/settings.local.json names it.
state=${CCSETUP_STATE_DIR:-${XDG_STATE_HOME:-$HOME/.local/state}/ccsetup}
session=$state/ccsetup-data/sessions/${CLAUDE_CODE_SESSION_ID:-none}
root=$CLAUDE_PROJECT_DIR

# Usually the handler in settings.json acts. After a branch switch it returns late, so we go on.
[ -f "$root/.claude/hooks/ccsetup/run" ] && [ ! -e "$session/switched" ] && exit 0

until [ -f "$root/.claude/hooks/ccsetup/run" ] || [ -e "$root/.git" ]; do
	[ "$root" = "${root%[/\\\\]*}" ] && exit 0
	root=${root%[/\\\\]*}
done
install=$root/.claude

# This branch has no hooks. A session that began with them has a copy.
if [ ! -f "$install/hooks/ccsetup/run" ]; then
	[ -f "$session/install" ] && IFS= read -r install <"$session/install" || exit 0
	true >"$session/switched"
fi
CLAUDE_PROJECT_DIR=$root sh "$install/hooks/ccsetup/run" --personal
"""


class LeftAlone(Exception):
    """Why the personal settings cannot be changed, as the end of a sentence."""


def launcher_of(root: Path) -> Path:
    return Path(shared_git_folder(str(root)), _FOLDER, "run")


def settings_of(root: Path) -> Path:
    return Path(main_checkout(str(root)), ".claude", PERSONAL_SETTINGS)


def changes(root: Path, is_wanted: bool, read: Reader) -> dict[Path, bytes | None]:
    """The new content of each file that must change, in the order of writing. Raises LeftAlone."""
    if not (root / ".git").exists():
        return {}
    try:
        wanted = _mirror_of(root / ".claude/settings.json", read) if is_wanted else Handlers()
        files = _files_for(wanted, root, read)
    except (UserError, OSError) as error:
        raise LeftAlone(str(error).partition(". ")[0].rstrip(".")) from None
    changed = {path: data for path, data in files.items() if data != read(path)}
    if changed:
        _check_is_personal(settings_of(root))
    return changed


def _mirror_of(path: Path, read: Reader) -> Handlers:
    """The shared handlers, under the personal command. It needs sh, so PowerShell's have none."""
    groups = {}
    for handler in handlers(Document(read(path), path).get()):
        if handler.is_ours and "shell" not in handler.fields:
            group = {"matcher": handler.matcher} if handler.matcher else {}
            groups[handler.event] = {**group, "hooks": [{**handler.fields, "command": _COMMAND}]}
    timed = [event for event, group in groups.items() if "timeout" in group["hooks"][0]]
    return Handlers(groups, timed)


def _files_for(wanted: Handlers, root: Path, read: Reader) -> dict[Path, bytes | None]:
    path, launcher = settings_of(root), launcher_of(root)
    record = launcher.with_name("had.json")
    exclude = Path(shared_git_folder(str(root)), "info", "exclude")
    file = WiredFile(read(path), str(path), Document(read(record), record).get())
    is_wired = any(handler.is_ours for handler in handlers(file.document.get()))
    if is_wired and path.parent.parent != root:
        return {}  # Worktrees may be on other versions, so the main checkout decides.
    file.rewire(wanted)
    content, excluded = file.content(), read(exclude)
    if not wanted.groups:
        removed = {path: content, launcher: None, record: None}
        if content is None and excluded:
            removed[exclude] = excluded.replace(_EXCLUDED, b"")
        return removed
    return {
        exclude: with_lines(excluded, _EXCLUDED),
        launcher: _LAUNCHER,
        record: json.dumps(file.had).encode() if file.had else None,
        path: content,
    }


def with_lines(text: bytes | None, lines: bytes) -> bytes:
    """A file such as git's `info/exclude`, with `lines` at its end unless it has them."""
    if text and b"\n" + lines in b"\n" + text.replace(b"\r\n", b"\n"):
        return text
    return text.removesuffix(b"\n") + b"\n" + lines if text else lines


def _check_is_personal(path: Path) -> None:
    root, real = str(path.parent.parent), os.path.realpath(path)
    if any(git.ask(root, "ls-files", "--", name) for name in {str(path), real}):
        raise LeftAlone(f"git tracks {path}")
    if ":!" in (git.ask(root, "check-ignore", "--verbose", "--", str(path)) or ""):
        raise LeftAlone(f"a .gitignore keeps {path} from being ignored")
    if path.exists() and not os.access(path, os.W_OK):
        raise LeftAlone(f"{path} is read-only")
