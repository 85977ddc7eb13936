"""Checks that a handler can start: here, after `cd`, on a teammate's machine and in a clone."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ccsetup.base import git
from ccsetup.checks import repairs
from ccsetup.checks.findings import Finding
from ccsetup.checks.invocation import CURRENT, HOME, Invocation, Script
from runtime import shell

_MACHINE_PATH = re.compile(
    r"""(?:^|(?<=[\s"'=(>]))(?:(?:/mnt)?(?:/[a-z])?/(?:home|Users)/|/root/|[A-Za-z]:[\\/])[^\s"';|&]+"""
)
_INSTALLED_LOCALLY = re.compile(r"(?:^|/)(?:\.?venv|node_modules)/")
# fmt: off
_BUILT_IN = {
    "", ".", ":", "[", "[[", "alias", "break", "case", "cd", "command", "continue", "declare",
    "echo", "eval", "exec", "exit", "export", "false", "for", "getopts", "hash", "kill", "let",
    "local", "mapfile", "popd", "printf", "pushd", "pwd", "read", "readonly", "return", "set",
    "shift", "shopt", "source", "test", "trap", "true", "type", "ulimit", "umask", "unset", "wait",
}
# fmt: on


class Checkout:
    """What git knows of the project. It is asked at most once for the tracked files."""

    def __init__(self, root: Path | None) -> None:
        self.root = root

    @cached_property
    def _modes(self) -> dict[str, str]:
        listing = self.root and git.ask(self.root, "ls-files", "-z", "--stage")
        entries = (entry.partition("\t") for entry in (listing or "").split("\0") if entry)
        return {name: details[:6] for details, _, name in entries}

    def mode(self, path: Path) -> str | None:
        """How a clone gets the file, or the link or submodule that it is in."""
        if not self.root or not path.is_relative_to(self.root):
            return None
        inside = path.relative_to(self.root)
        return next(
            filter(None, (self._modes.get(p.as_posix()) for p in (inside, *inside.parents))), None
        )

    def ignores(self, path: Path) -> bool:
        return bool(self.root and git.ask(self.root, "check-ignore", "--", str(path)))


def check(call: Invocation, checkout: Checkout) -> Iterator[Finding]:
    machine_path = _machine_path(call)
    if machine_path:
        message = (
            f"{machine_path} is on one machine only, so this fails for teammates and in the cloud."
        )
        fix = 'Keep it in the repository, under "$CLAUDE_PROJECT_DIR", or use settings.local.json.'
        yield call.finding("machine-path", "warning", message, fix)
    if call.is_sh and repairs.splits(call.text):
        message = "$CLAUDE_PROJECT_DIR is not quoted, so this breaks where the path has a space."
        is_safe = repairs.quoted(call.text) != call.text
        edit = ((*call.handler.place, "command"), repairs.quoted) if is_safe else None
        yield call.finding(
            "unquoted-path", "warning", message, 'Write "$CLAUDE_PROJECT_DIR".', edit=edit
        )
    for script in call.scripts:
        if script.resolved.startswith(CURRENT):
            yield _relative_path(call, script)
        if script.path and script.path.exists():
            yield from _runs_here(call, script, script.path)
            yield from _runs_in_a_clone(call, script, script.path, checkout)
        elif script.path and not machine_path and not _is_optional(call, script.word):
            yield _missing(call, script.name, blocks=script.runner in ("sh", "python", "python3"))
    yield from _our_files(call) if call.handler.is_ours else _programs(call)


def _machine_path(call: Invocation) -> str | None:
    if call.file.scope != "project":
        return None
    if found := _MACHINE_PATH.search(call.text):
        return found[0]
    elsewhere = (each for each in call.scripts if not _is_optional(call, each.word))
    inside_project = f"{call.project.as_posix()}/" if call.project else HOME
    return next((s.name for s in elsewhere if s.resolved.startswith((HOME, inside_project))), None)


def _is_optional(call: Invocation, word: str) -> bool:
    """Whether the command looks for it before using it."""
    lookups = ("[", "[[", "test", "command", "which", "type", "hash")
    return any(p.name in lookups and word in p.arguments for p in call.programs)


def _relative_path(call: Invocation, script: Script) -> Finding:
    edit, rest = None, script.word.removeprefix("./")
    if script.path and script.path.is_file():
        if call.is_sh and repairs.anchored(call.text, script.word) != call.text:
            edit = (
                (*call.handler.place, "command"),
                lambda text: repairs.anchored(text, script.word),
            )
        elif call.is_exec_form and script.word in call.words:
            at = call.words.index(script.word)
            place = (*call.handler.place, *(("args", at - 1) if at else ("command",)))
            edit = (place, lambda _: f"${{CLAUDE_PROJECT_DIR}}/{rest}")
    start = '"$CLAUDE_PROJECT_DIR"' if call.is_sh else "$env:CLAUDE_PROJECT_DIR"
    start = "${CLAUDE_PROJECT_DIR}" if call.is_exec_form else start
    message = f"{script.word} is a relative path, so it is not found once Claude has run `cd`."
    return call.finding("relative-path", "warning", message, f"Write {start}/{rest}.", edit=edit)


def _missing(call: Invocation, name: str, blocks: bool) -> Finding:
    blocks &= call.handler.event in ("PreToolUse", "UserPromptSubmit") and "||" not in call.text
    consequence = "exits 2 and blocks every time" if blocks else "fails every time"
    fix = "Run `ccsetup restore`." if call.handler.is_ours else "Add it, or correct the path."
    return call.finding(
        "missing-script", "error", f"{name} is missing, so the hook {consequence}.", fix
    )


def _runs_here(call: Invocation, script: Script, path: Path) -> Iterator[Finding]:
    name, direct = script.name, script.runner is None
    crlf_first_line = script.data.partition(b"\n")[0].endswith(b"\r")
    if (script.is_shell and b"\r\n" in script.data) or (
        direct and script.interpreter and crlf_first_line
    ):
        fix = "Save it with LF, and set `eol=lf` for it in .gitattributes."
        message = f"{name} has CRLF line ends, so it cannot run on Linux or macOS."
        yield call.finding("crlf-script", "error", message, fix)
    if not direct or os.name == "nt":
        return
    if not path.stat().st_mode & 0o111:
        message = f"{name} is not executable, so the hook fails every time."
        yield call.finding(
            "not-executable", "error", message, f"Run `chmod +x {name}`.", chmod=path
        )
    if script.interpreter and not shutil.which(script.interpreter):
        message = f"{name} needs {script.interpreter}, which is not installed, so it cannot start."
        yield call.finding("interpreter", "error", message, "Install it, or change the first line.")
    elif not script.interpreter and script.text and path.suffix not in ("", ".sh"):
        message = f"{name} does not start with #!, so sh tries to run it and fails."
        yield call.finding("interpreter", "error", message, "Add a #! line, with no BOM before it.")


def _runs_in_a_clone(
    call: Invocation, script: Script, path: Path, checkout: Checkout
) -> Iterator[Finding]:
    is_shared = call.file.scope == "project" and call.project and path.is_relative_to(call.project)
    if not is_shared or _INSTALLED_LOCALLY.search(script.name) or _is_optional(call, script.word):
        return
    mode = checkout.mode(path)
    if mode == "100644" and script.runner is None and path.stat().st_mode & 0o111:
        message = f"Git has {script.name} as not executable, so it fails in a fresh clone."
        yield call.finding(
            "not-executable", "warning", message, f"Run `git add --chmod=+x {script.name}`."
        )
    if mode is None:
        # Until settings.json is committed too, nobody else is affected.
        left_out = checkout.ignores(path) and not checkout.ignores(call.file.path)
        if left_out or checkout.mode(call.file.path):
            message = f"{script.name} is not in git, so a fresh clone or the cloud lacks it."
            fix = "Stop ignoring it, and commit it." if left_out else "Commit it."
            yield call.finding("untracked-script", "warning", message, fix)


def _programs(call: Invocation) -> Iterator[Finding]:
    changes_path = re.search(r"\bPATH=|\(\)|\bsource |(?:^|[;&] *)\. ", call.text)
    if not (call.is_sh or call.is_exec_form) or changes_path:
        return
    for program in call.programs:
        name = program.path
        is_plain = re.fullmatch(r"[\w.+-]+", name) and name not in _BUILT_IN
        if is_plain and not shutil.which(name) and not _is_optional(call, name):
            message = f"{name} is not on PATH, so the hook cannot run it here."
            fix = "Use python3." if name == "python" and shutil.which("python3") else "Install it."
            yield call.finding("interpreter", "warning", message, fix)
    with suppress(shell.Unparsable):
        commands = shell.parse(call.text) if call.is_sh else []
        if any(each.words and each.words[0][0].text == "[[" for each in commands):
            message = "`[[` needs bash, but hooks run in /bin/sh, so it fails on Debian and Ubuntu."
            yield call.finding("interpreter", "warning", message, "Move it to a bash script.")


def _our_files(call: Invocation) -> Iterator[Finding]:
    """The launcher is only the first of them."""
    for launcher in (each.path for each in call.scripts if each.path and each.path.exists()):
        needed = ["dispatch.py", "catalog.json", "installed.json", "runtime/main.py"]
        with suppress(OSError, ValueError, LookupError, TypeError):
            hooks = json.loads(launcher.with_name("installed.json").read_bytes())["hooks"]
            needed += [f"{str(hook).replace('-', '_')}.py" for hook in hooks]
        for name in needed:
            if not (launcher.parent / name).exists():
                yield _missing(call, f"hooks/ccsetup/{name}", blocks=False)
