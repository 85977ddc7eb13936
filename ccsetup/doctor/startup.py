"""Checks that a handler can start: here, after `cd`, on a teammate's machine and in a clone."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ccsetup.doctor import repairs, windows
from ccsetup.doctor.checkout import NOT_EXECUTABLE, Checkout
from ccsetup.doctor.findings import Edit, Finding
from ccsetup.doctor.invocation import CURRENT, HOME, Invocation, Script
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.shell import parser
from ccsetup.engine.system.fast import read_bytes

_MACHINE_PATH = re.compile(
    r"""(?:^|(?<=[\s"'=(>]))(?:(?:/mnt)?(?:/[a-z])?/(?:home|Users)/|/root/|[A-Za-z]:[\\/])[^\s"';|&]+"""
)
_INSTALLED_LOCALLY = re.compile(r"(?:^|/)(?:\.?venv|node_modules)/")
_BUILT_IN = {
    *(".", "alias", "break", "case", "cd", "command", "continue", "declare", "echo", "eval"),
    *("exec", "exit", "export", "false", "for", "getopts", "hash", "kill", "let", "local"),
    *("mapfile", "popd", "printf", "pushd", "pwd", "read", "readonly", "return", "set", "shift"),
    *("shopt", "source", "test", "trap", "true", "type", "ulimit", "umask", "unset", "wait"),
}
_LOOKUPS = ("[", "[[", "test", "command", "which", "type", "hash")
_MAY_DEFINE_COMMANDS = re.compile(r"\bPATH=|\(\)|\bsource |(?:^|[;&] *)\. ")
_PLAIN_NAME = re.compile(r"[\w.+-]+")
_EXIT_2_WITHOUT_SCRIPT = ("sh", "python", "python3")
_BLOCKED_BY_EXIT_2 = ("PreToolUse", "UserPromptSubmit")
_OUR_CORE_FILES = ("dispatch.py", "catalog.json", "installed.json")
_EXECUTE_BITS = 0o111


def check(call: Invocation, checkout: Checkout) -> Iterator[Finding]:
    yield from _on_one_machine(call)
    yield from _unquoted_path(call)
    if misspelled := list(windows.check(call)):
        yield from misspelled
        return  # What the shell makes of such a path is not the file that was meant.
    for script in call.scripts:
        yield from _script(call, script, checkout)
    if call.handler.is_ours:
        yield from _our_files(call)
    elif not _MAY_DEFINE_COMMANDS.search(call.text):
        yield from _missing_programs(call)
        yield from _needs_bash(call)


def _script(call: Invocation, script: Script, checkout: Checkout) -> Iterator[Finding]:
    if script.resolved.startswith(CURRENT):
        yield _relative_path(call, script)
    path = script.path
    if not path:
        return
    if not path.exists():
        yield from _missing_script(call, script)
        return
    yield from _crlf_script(call, script)
    if script.runner is None and os.name != "nt":
        yield from _not_executable(call, script, path)
        yield from _first_line(call, script, path)
    if _is_needed_in_a_clone(call, script, path):
        yield from _not_executable_in_git(call, script, path, checkout)
        yield from _untracked(call, script, path, checkout)


def _on_one_machine(call: Invocation) -> Iterator[Finding]:
    if path := _machine_path(call):
        message = f"{path} is on one machine only, so this fails for teammates and in the cloud."
        fix = 'Keep it in the repository, under "$CLAUDE_PROJECT_DIR", or use settings.local.json.'
        yield call.finding("machine-path", "warning", message, fix)


def _machine_path(call: Invocation) -> str | None:
    if call.file.scope != "project":
        return None
    if found := _MACHINE_PATH.search(call.text):
        return found[0]
    local_folders = [HOME]
    if call.project:
        local_folders.append(f"{call.project.as_posix()}/")
    for script in call.scripts:
        if script.resolved.startswith(tuple(local_folders)) and not _is_optional(call, script.word):
            return script.name
    return None


def _is_optional(call: Invocation, word: str) -> bool:
    """Whether the command looks for it before using it."""
    return any(each.name in _LOOKUPS and word in each.arguments for each in call.programs)


def _unquoted_path(call: Invocation) -> Iterator[Finding]:
    if not call.is_sh or not repairs.splits(call.text):
        return
    edit = None
    if repairs.quoted(call.text) != call.text:
        edit = Edit(call.place, repairs.quoted)
    message = "$CLAUDE_PROJECT_DIR is not quoted, so this breaks where the path has a space."
    fix = 'Write "$CLAUDE_PROJECT_DIR".'
    yield call.finding("unquoted-path", "warning", message, fix, edit=edit)


def _relative_path(call: Invocation, script: Script) -> Finding:
    anchored = f"{_project_variable(call)}/{script.word.removeprefix('./')}"
    message = f"{script.word} is a relative path, so it is not found once Claude has run `cd`."
    edit = _anchoring_edit(call, script, anchored)
    return call.finding("relative-path", "warning", message, f"Write {anchored}.", edit=edit)


def _project_variable(call: Invocation) -> str:
    if call.is_exec_form:
        return "${CLAUDE_PROJECT_DIR}"
    if call.is_sh:
        return '"$CLAUDE_PROJECT_DIR"'
    return "$env:CLAUDE_PROJECT_DIR"


def _anchoring_edit(call: Invocation, script: Script, anchored: str) -> Edit | None:
    if not script.path or not script.path.is_file():
        return None
    if call.is_sh and repairs.anchored(call.text, script.word) != call.text:
        return Edit(call.place, lambda text: repairs.anchored(text, script.word))
    if call.is_exec_form and script.word in call.words:
        place = call.place
        if position := call.words.index(script.word):
            place = (*call.handler.place, "args", position - 1)
        return Edit(place, lambda _: anchored)
    return None


def _missing_script(call: Invocation, script: Script) -> Iterator[Finding]:
    if _machine_path(call) or _is_optional(call, script.word):
        return
    exits_2 = script.runner in _EXIT_2_WITHOUT_SCRIPT and "||" not in call.text
    blocks = exits_2 and call.handler.event in _BLOCKED_BY_EXIT_2
    yield _missing(call, script.name, blocks)


def _missing(call: Invocation, name: str, blocks: bool) -> Finding:
    consequence = "exits 2 and blocks every time" if blocks else "fails every time"
    message = f"{name} is missing, so the hook {consequence}."
    fix = "Run `ccsetup restore`." if call.handler.is_ours else "Add it, or correct the path."
    return call.finding("missing-script", "error", message, fix)


def _crlf_script(call: Invocation, script: Script) -> Iterator[Finding]:
    first_line = script.data.partition(b"\n")[0]
    starts_by_first_line = script.runner is None and script.interpreter
    breaks_the_start = starts_by_first_line and first_line.endswith(b"\r")
    breaks_the_shell = script.is_shell and b"\r\n" in script.data
    if breaks_the_start or breaks_the_shell:
        message = f"{script.name} has CRLF line ends, so it cannot run on Linux or macOS."
        fix = "Save it with LF, and set `eol=lf` for it in .gitattributes."
        yield call.finding("crlf-script", "error", message, fix)


def _is_executable(path: Path) -> bool:
    return bool(path.stat().st_mode & _EXECUTE_BITS)


def _not_executable(call: Invocation, script: Script, path: Path) -> Iterator[Finding]:
    if not _is_executable(path):
        message = f"{script.name} is not executable, so the hook fails every time."
        fix = f"Run `chmod +x {script.name}`."
        yield call.finding("not-executable", "error", message, fix, chmod=path)


def _first_line(call: Invocation, script: Script, path: Path) -> Iterator[Finding]:
    name = script.name
    if script.interpreter and not shutil.which(script.interpreter):
        message = f"{name} needs {script.interpreter}, which is not installed, so it cannot start."
        yield call.finding("interpreter", "error", message, "Install it, or change the first line.")
    elif not script.interpreter and script.text and path.suffix not in ("", ".sh"):
        message = f"{name} does not start with #!, so sh tries to run it and fails."
        yield call.finding("interpreter", "error", message, "Add a #! line, with no BOM before it.")


def _is_needed_in_a_clone(call: Invocation, script: Script, path: Path) -> bool:
    if call.file.scope != "project" or not call.project or not path.is_relative_to(call.project):
        return False
    return not _INSTALLED_LOCALLY.search(script.name) and not _is_optional(call, script.word)


def _not_executable_in_git(
    call: Invocation, script: Script, path: Path, checkout: Checkout
) -> Iterator[Finding]:
    if script.runner is None and _is_executable(path) and checkout.mode(path) == NOT_EXECUTABLE:
        message = f"Git has {script.name} as not executable, so it fails in a fresh clone."
        fix = f"Run `git add --chmod=+x {script.name}`."
        yield call.finding("not-executable", "warning", message, fix)


def _untracked(
    call: Invocation, script: Script, path: Path, checkout: Checkout
) -> Iterator[Finding]:
    if checkout.mode(path):
        return
    if checkout.ignores_only(path, but_not=call.file.path):
        fix = "Stop ignoring it, and commit it."
    elif checkout.mode(call.file.path):
        fix = "Commit it."
    else:
        return  # Until settings.json is committed too, nobody else is affected.
    message = f"{script.name} is not in git, so a fresh clone or the cloud lacks it."
    yield call.finding("untracked-script", "warning", message, fix)


def _missing_programs(call: Invocation) -> Iterator[Finding]:
    if not (call.is_sh or call.is_exec_form):
        return
    for program in call.programs:
        name = program.path
        if _is_missing_from_path(name) and not _is_optional(call, name):
            message = f"{name} is not on PATH, so the hook cannot run it here."
            fix = "Use python3." if name == "python" and shutil.which("python3") else "Install it."
            yield call.finding("interpreter", "warning", message, fix)


def _is_missing_from_path(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and name not in _BUILT_IN and not shutil.which(name)


def _needs_bash(call: Invocation) -> Iterator[Finding]:
    if not call.is_sh:
        return
    try:
        commands = parser.parse(call.text)
    except parser.Unparsable:
        return
    first_words = [command.words[0] for command in commands if command.words]
    if any(word[0].text == "[[" for word in first_words):
        message = "`[[` needs bash, but hooks run in /bin/sh, so it fails on Debian and Ubuntu."
        yield call.finding("interpreter", "warning", message, "Move it to a bash script.")


def _our_files(call: Invocation) -> Iterator[Finding]:
    """The launcher is only the first of them."""
    launchers = [script.path for script in call.scripts if script.path and script.path.exists()]
    for launcher in launchers:
        for name in _files_needed_in(launcher.parent):
            if not (launcher.parent / name).exists():
                yield _missing(call, f"hooks/ccsetup/{name}", blocks=False)


def _files_needed_in(folder: Path) -> list[str]:
    needed = list(_OUR_CORE_FILES)
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        hooks = json.loads(read_bytes(str(folder / "installed.json")))["hooks"]
        needed += [f"{str(hook).replace('-', '_')}.py" for hook in hooks]
        if Catalog(json.loads(read_bytes(str(folder / "catalog.json")))).format >= 3:
            needed.append("engine.zip")
    return needed
