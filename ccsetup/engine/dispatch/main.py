"""Reads the payload, and writes the one reply."""

from __future__ import annotations

import os
import sys
import time

from ccsetup.engine.api import failures, output
from ccsetup.engine.api.event import Event
from ccsetup.engine.config.install import Install, is_wired_personally
from ccsetup.engine.dispatch.dispatcher import Dispatcher
from ccsetup.engine.dispatch.levels import PERSONAL, PLUGIN, PROJECT, USER
from ccsetup.engine.dispatch.loader import answer_of, call_here
from ccsetup.engine.system import fast, folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_CLAUDE_DIR = os.path.dirname(os.path.dirname(folders.scripts_folder()))
_USUAL_SECONDS = 20  # For a release that does not say how long a hook has.
_DEEPEST = 100  # Python reads, compares and writes nested values by recursion.
# What other agents send, and Claude Code does not.
_FOREIGN_FIELDS = {"timestamp", "tool_result", "cursor_version", "conversation_id", "hookEventName"}
_FOREIGN_TOOLS = ("Shell", "run_in_terminal", "create_file", "replace_string_in_file")


def main(arguments: list[str]) -> NoReturn:
    folders.mark_engine_as_used()
    try:
        _run(arguments)
    except Exception:
        folders.mend_engine()
        raise
    fast.finish()


def _run(arguments: list[str]) -> None:
    if arguments[:1] == ["--rows"]:
        from ccsetup.engine.dispatch.rows.server import serve

        serve(_CLAUDE_DIR, is_plugin="--plugin" in arguments)
        return
    if arguments[:1] == ["--starting"]:
        _before_a_command(*arguments[1:])
        return
    wire = _take_streams()
    if arguments[:1] == ["--failed"]:
        from ccsetup.engine.dispatch.failed_command.rewrite import rewrite

        rewrite(wire, arguments[2:], lambda event: dispatcher_for(arguments[1], _CLAUDE_DIR, event))
        return
    received = sys.stdin.buffer.read().decode(errors="replace").removeprefix("\ufeff")
    message: dict[str, Any] | str
    if "--call" in arguments:
        message = _call(fast.loads(received))
    elif "--explain" in arguments:
        message = _explain(Event(fast.loads(received)), _level(arguments))
    else:
        message = respond(received, _CLAUDE_DIR, _level(arguments))
        if failures.failed and folders.mend_engine():
            message = respond(received, _CLAUDE_DIR, _level(arguments))
    if message:
        text = message if isinstance(message, str) else fast.dumps(message)
        with open(wire, "wb") as file:
            file.write(f"{text}\n".encode())


def _before_a_command(hook: str, session: str, process: str, cwd: str, script: str) -> None:
    """For a hook that has had each command's shell call it. Nothing can be said from there."""
    from ccsetup.engine.shell.claudes_script import command_in

    call = {"tool_name": "Bash", "tool_input": {"command": command_in(script)}}
    place = {"session_id": session, "process": int(process), "cwd": cwd}
    event = Event({"hook_event_name": "CommandStart", **place, **call})
    call_here(hook, Install(_CLAUDE_DIR), event)


def _level(arguments: list[str]) -> str:
    return next((each for each in (PLUGIN, USER, PERSONAL) if f"--{each}" in arguments), PROJECT)


def _take_streams() -> int:
    """Keep the handler's output from hooks and their children, and return where the reply goes.

    Claude Code drops the reply if any process keeps either stream open.
    """
    wire = os.dup(1)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    if "importtime" not in sys._xoptions:  # That profile is written straight to the descriptor.
        sys.stderr = os.fdopen(os.dup(2), "w", 1, "utf-8", "replace", closefd=False)
        os.dup2(nowhere, 2)
    os.close(nowhere)
    return wire


def _read_payload(received: str) -> tuple[Any, bool]:
    """The payload, and whether deeply nested parts had to be cut from it."""
    try:
        payload = fast.loads(received)
        if not isinstance(payload, dict) or not output.is_deeper_than(payload, _DEEPEST):
            return payload, False
    except RecursionError:
        pass
    from ccsetup.engine.dispatch.nesting import cut_below

    return fast.loads(cut_below(received, _DEEPEST)), True


def respond(received: str, claude_dir: str, level: str) -> dict[str, Any] | str:
    """The reply to a payload, from the install in `claude_dir`."""
    try:
        payload, is_cut = _read_payload(received)
        is_foreign = isinstance(payload, dict) and _looks_foreign(payload)
        if not is_foreign and not _names_an_event(payload):
            raise ValueError("it names no event")
    except ValueError as error:
        fault = f"the payload from Claude Code could not be read: {error}. Run `ccsetup update`."
        return _give_up(Event({"hook_event_name": "unknown"}), fault)
    if not is_foreign:
        return _dispatch(payload, claude_dir, level, is_cut)
    from ccsetup.engine.dispatch.agents.router import answer

    return answer(
        payload,
        claude_dir,
        lambda ours: _dispatch(ours, claude_dir, level, is_cut),
    )


def _names_an_event(payload: Any) -> bool:
    return isinstance(payload, dict) and isinstance(payload.get("hook_event_name"), str)


def _looks_foreign(payload: dict[str, Any]) -> bool:
    """By the payload alone: Claude Code may have inherited another agent's variables."""
    return not _FOREIGN_FIELDS.isdisjoint(payload) or payload.get("tool_name") in _FOREIGN_TOOLS


def _dispatch(
    payload: dict[str, Any], claude_dir: str, level: str, is_cut: bool
) -> dict[str, Any] | str:
    event = Event(payload)
    if level == PROJECT and _is_left_to_personal_wiring(event, claude_dir):
        return {}
    try:
        if level == PERSONAL and os.path.isdir(event.cwd):
            os.chdir(event.cwd)  # Its handler has moved to the git folder.
        dispatcher = dispatcher_for(level, claude_dir, event)
        if event.name == "SessionStart" and level in (PROJECT, PERSONAL):
            dispatcher.set_up_session()
        reply = dispatcher.run(is_cut)
        if reply.watches_failed_commands:
            from ccsetup.engine.dispatch.failed_command.trap import set_trap

            set_trap(event, level)
        return reply.message()
    except Exception as error:
        return _give_up(event, f"{failures.describe(error, event)}. Run `ccsetup status`.")


def _is_left_to_personal_wiring(event: Event, claude_dir: str) -> bool:
    """Its launcher takes over a session that has been on a branch with no hooks."""
    has_switched = os.path.exists(event.session_store.path("switched"))
    return has_switched and is_wired_personally(os.path.dirname(claude_dir))


def _give_up(event: Event, fault: str) -> dict[str, Any]:
    failures.log(event, "dispatcher", "failed", {"message": fault})
    if not failures.is_news(event, "dispatcher"):
        return {}
    return {"systemMessage": f"ccsetup hooks did not run: {fault}"}


def _call(request: dict[str, Any]) -> dict[str, Any]:
    """Run one hook for a project's dispatcher. Every release must understand this exchange."""
    event = Event(request["payload"], request["redaction"])
    event.options = request["options"]
    event.is_denied = request.get("is_denied", False)
    event.is_trial = request.get("is_trial", False)
    event.deadline = time.monotonic() + request.get("seconds", _USUAL_SECONDS)
    install = Install(_CLAUDE_DIR)
    hook = install.catalog.hook(request["hook"])
    is_only_lent = hook.masks_secrets and hook.name not in install.hooks
    return answer_of(hook.name, None if is_only_lent else install, event)


def _explain(event: Event, level: str) -> dict[str, Any]:
    """For `ccsetup explain`, which points the state at a scratch folder."""
    event.is_trial = True
    reply = dispatcher_for(level, _CLAUDE_DIR, event).run()
    return {"stop": reply.stop(), "notes": reply.notes()}


def dispatcher_for(level: str, claude_dir: str, event: Event) -> Dispatcher:
    if level == PLUGIN:
        from ccsetup.engine.dispatch.plugin.dispatcher import PluginDispatcher

        return PluginDispatcher(claude_dir, event)
    return Dispatcher(claude_dir, level == USER, event)
