"""Lets `redact` and `squeeze` act on a command that exits non-zero.

No hook may replace that output. But Claude Code runs the text of CLAUDE_ENV_FILE before each
command, and reads the command's output from a file once the shell has exited. So an EXIT trap
can rewrite that file. Wherever any of this does not hold, nothing is done.
"""

from __future__ import annotations

import os
import stat
import sys

from runtime import state
from runtime.bounded import read_text
from runtime.dispatcher import Dispatcher
from runtime.event import Event
from runtime.levels import user_claude_dir
from runtime.shell import Unparsable, parse

_HEADING = "# ccsetup: mask and shorten the output of a command that fails"
_LONGEST_MACOS_PATH = 1024
# The descriptor is copied before the command can point its own elsewhere. Only built-ins run
# unless the command fails, and the trap leaves the exit status alone.
_TRAP = """
%(heading)s
if [ -f /dev/fd/1 ] && [ -n "${BASH_VERSION-}${ZSH_VERSION-}" ]; then
  if [ -n "${ZSH_VERSION-}" ]; then eval 'exec {__ccsetup_fd}>&1'
  else __ccsetup_fd=219; eval 'exec 219>&1'; fi
  __ccsetup_failed() {
    %(command)s "${PWD-}" "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" >&"$__ccsetup_fd"
  }
  trap '{ [ $? = 0 ] || __ccsetup_failed || :; } 2>/dev/null' EXIT
fi
"""


def set_trap(event: Event, claude_dir: str, user_level: bool) -> None:
    env_file = os.environ.get("CLAUDE_ENV_FILE")
    if not env_file or os.name != "posix":
        return
    command = _trap_command(event, claude_dir, user_level)
    with open(env_file, "a+", encoding="utf-8", errors="surrogateescape") as file:
        file.seek(0)
        present = file.read()
        if _HEADING not in present and " EXIT" not in present:  # A shell has only one such trap.
            file.write(_TRAP % {"heading": _HEADING, "command": command})


def _trap_command(event: Event, claude_dir: str, user_level: bool) -> str:
    from shlex import join, quote

    # The command may change any variable before it fails, so these are fixed now.
    variables = {
        "CLAUDE_PROJECT_DIR": event.project_dir,
        "CLAUDE_CONFIG_DIR": user_claude_dir(),
        "CCSETUP_STATE_DIR": state.root(),
        "CCSETUP_DISABLE": os.environ.get("CCSETUP_DISABLE", ""),
    }
    dispatch = os.path.join(claude_dir, "hooks", "ccsetup", "dispatch.py")
    level = "user" if user_level else "project"
    words = [sys.executable, "-I", "-S", dispatch, "--failed", level, event.transcript_path]
    assignments = " ".join(f"{name}={quote(text)}" for name, text in variables.items())
    return f"{assignments} {join(words)}"


def rewrite(descriptor: int, claude_dir: str, arguments: list[str]) -> None:
    """Run by the trap, with the command's output file open as `descriptor`."""
    level, transcript, cwd, script = arguments
    path = _claude_codes_own_file(descriptor)
    if not path:
        return
    *_, session_id, _tasks, _name = path.split(os.sep)
    with open(path, "r+b") as file:
        if not os.path.sameopenfile(file.fileno(), descriptor):
            return
        payload = {
            "hook_event_name": "PostToolUse",
            "failed_command": True,
            "session_id": os.environ.get("CLAUDE_CODE_SESSION_ID", session_id),
            "transcript_path": transcript,
            "cwd": cwd or os.sep,
            "tool_name": "Bash",
            "tool_input": {"command": _command_in(script)},
            "tool_response": {"stdout": read_text(file)},
        }
        event = Event(payload)
        reply = Dispatcher(claude_dir, level == "user", event).run()
        if reply.output_replaced:
            file.seek(0)
            file.write(event.output.encode(errors="replace"))
            file.truncate()


def _claude_codes_own_file(descriptor: int) -> str | None:
    """The path behind `descriptor`, only if it is where Claude Code collects a command's output."""
    path = _path_behind(descriptor)
    status = os.fstat(descriptor)
    is_plain_file = stat.S_ISREG(status.st_mode) and status.st_nlink == 1
    if is_plain_file and _is_task_output(path):
        return path
    return None


def _path_behind(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        padded = fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(_LONGEST_MACOS_PATH))
        return os.fsdecode(padded.rstrip(b"\0"))
    return os.path.realpath(f"/proc/self/fd/{descriptor}")


def _is_task_output(path: str) -> bool:
    try:
        _root, *_, top, _project, _session, folder, name = path.split(os.sep)
    except ValueError:
        return False
    return top.startswith("claude") and folder == "tasks" and name.endswith(".output")


def _command_in(script: str) -> str:
    """Claude's command is the argument of the last `eval` in the script that Claude Code runs."""
    try:
        commands = [command.words for command in parse(script)]
    except Unparsable:
        return ""
    for words in reversed(commands):
        if len(words) != 2:
            continue
        program, argument = words
        if program[0].text == "eval":
            return "".join(part.text for part in argument)
    return ""
