"""Tells which agent sent a payload, and answers it through that agent's adapter."""

from __future__ import annotations

import os

from ccsetup.engine.api import failures
from ccsetup.engine.api.event import Event
from ccsetup.engine.config.install import Install
from ccsetup.engine.dispatch.agents import support
from ccsetup.engine.dispatch.agents.copilot import Copilot
from ccsetup.engine.dispatch.agents.editors import VS_CODE_TOOLS, Cursor, VsCode
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.dispatch.agents.copilot import Dispatch
    from ccsetup.engine.dispatch.agents.outcome import Outcome

_UNKNOWN = "unknown"
_ADAPTERS: dict[str, type[Copilot | VsCode]] = {
    support.COPILOT: Copilot,
    support.CURSOR: Cursor,
    support.VS_CODE: VsCode,
}
_CURSORS_FIELDS = {"cursor_version", "workspace_roots"}
_SESSION_FIELDS = ("session_id", "sessionId", "conversation_id")


def answer(payload: dict[str, Any], claude_dir: str, dispatch: Dispatch) -> dict[str, Any] | str:
    """`dispatch` takes a payload of Claude Code's, and gives the reply for Claude Code."""
    if _is_claude_code(payload):
        return dispatch(payload)
    os.environ.pop("CLAUDE_ENV_FILE", None)  # It would be that of a Claude Code around this agent.
    agent = _agent_of(payload)
    session = next(filter(None, map(payload.get, _SESSION_FIELDS)), None)
    event = Event({"hook_event_name": _UNKNOWN, "session_id": session, "cwd": payload.get("cwd")})
    if agent == _UNKNOWN:
        is_news = failures.is_news(event, "agent")
        return fast.dumps({"systemMessage": support.UNKNOWN_AGENT}) if is_news else ""
    try:
        adapter = _ADAPTERS[agent](payload, dispatch)
        try:
            adapter.run()
            _add_notices(adapter.outcome, agent, Install(claude_dir), event)
        except Exception as error:  # A refusal or a masked output from before it still counts.
            if text := _fault_notice(event, agent, error):
                adapter.outcome.for_person.append(text)
        return adapter.reply()
    except Exception as error:
        text = _fault_notice(event, agent, error)
        return {"type": "progress", "message": text, "systemMessage": text} if text else {}


def _add_notices(outcome: Outcome, agent: str, install: Install, event: Event) -> None:
    notice = support.notice(agent, install)
    if notice and failures.is_news(event, "agent"):
        outcome.for_person.append(notice)
    is_masking = install.is_on(install.catalog.masking_hook.name)
    if outcome.escapes_hooks and is_masking and failures.is_news(event, "background"):
        outcome.for_person.append(support.UNMASKED_BACKGROUND)


def _fault_notice(event: Event, agent: str, error: Exception) -> str:
    """Logs the fault. The words for the person are empty if they have been told."""
    fault = f"{agent}'s call was not understood: {type(error).__name__}"
    failures.log(event, "dispatcher", "failed", {"message": fault})
    if not failures.is_news(event, "dispatcher"):
        return ""
    return f"Some ccsetup hooks did not run. {fault}. Run `ccsetup update`."


def _is_claude_code(payload: dict[str, Any]) -> bool:
    """Should it ever send a field that gives another agent away today, the hooks stay on."""
    if not isinstance(payload.get("hook_event_name"), str) or "cursor_version" in payload:
        return False
    session = os.environ.get("CLAUDE_CODE_SESSION_ID")
    return "permission_mode" in payload or bool(session and session == payload.get("session_id"))


def _agent_of(payload: dict[str, Any]) -> str:
    """The payload counts before the environment, which one agent inherits from another."""
    tool = str(payload.get("tool_name"))
    if tool == "Shell" or not _CURSORS_FIELDS.isdisjoint(payload):
        return support.CURSOR
    if _is_from_vs_code(payload, tool):
        return support.VS_CODE
    if "COPILOT_CLI" in os.environ and isinstance(payload.get("hook_event_name"), str):
        return support.COPILOT
    if "VSCODE_PID" in os.environ or tool in VS_CODE_TOOLS:
        return support.VS_CODE
    return _UNKNOWN


def _is_from_vs_code(payload: dict[str, Any], tool: str) -> bool:
    if tool in VS_CODE_TOOLS and tool != "apply_patch":  # Other agents have that one too.
        return True
    return "hookEventName" in payload or "copilot-chat" in str(payload.get("transcript_path"))
