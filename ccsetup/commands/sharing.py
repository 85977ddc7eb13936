"""What `ccsetup new` ends with: how to commit the install, and how to describe it."""

import os
import shlex
from pathlib import Path

from ccsetup.changes.plan import Plan
from ccsetup.engine.config.install import PERSONAL_SETTINGS
from ccsetup.repo import ignoring
from ccsetup.repo.target import ENGINE, OUR_FOLDERS, Target
from ccsetup.templates.render import Rendering
from ccsetup.ui.outcome import Block, Verbatim, one_line

_PERSONAL = (".git/", f".claude/{PERSONAL_SETTINGS}")


def how_to_commit(plan: Plan, target: Target) -> list[Block]:
    written = [plan.name(path) for path in plan.changes if path.is_relative_to(target.root)]
    shared = [name for name in written if not name.startswith(_PERSONAL)]
    words = ["git", "add"]
    if ignoring.ignored(target, shared):
        words.append("--force")
    for name in sorted(set(map(_folder_or_file, shared))):
        # Git takes no path that leads through a link.
        real = Path(os.path.realpath(target.path(name)))
        if real.is_relative_to(target.root):
            words.append(plan.name(real))
    lines = [shlex.join(words)]
    if Path.cwd() != target.root:
        lines.insert(0, shlex.join(["cd", str(target.root)]))
    return ["", "To share the hooks with your team, commit these:", Verbatim("\n".join(lines))]


def _folder_or_file(name: str) -> str:
    return next((folder for folder in OUR_FOLDERS if name.startswith(folder)), name)


def pull_request_text(rendering: Rendering) -> list[Block]:
    version = rendering.version
    owner = version.standard.name or "ccsetup"
    lines = [f"Adds Claude Code hooks from {owner} {version.title}:"]
    for name in rendering.choices["hooks"]:
        lines.append(f"- {name}: {version.catalog.hooks[name].summary}")
    lines += [f"- {name}: One of {owner}'s own hooks" for name in version.standard.hooks]
    if ENGINE in rendering.files:
        lines.append("`ccsetup status --check` verifies the scripts and engine.zip, their library.")
        lines.append(f"To read it: `python3 -m zipfile -e {ENGINE} DIR`")
    return ["", "Text for the pull request:", Verbatim("\n".join(map(one_line, lines)))]
