"""Reads what the user asked for out of a transcript's records."""

from __future__ import annotations

from ccsetup.engine.api import transcript
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Claude Code records these as user messages, but nobody typed them as a request.
_NOT_TYPED = (
    "<local-command-",
    "<task-notification",
    "<bash-",
    "<ide_",
    "[Request interrupted",
    "Stop hook feedback",
)
# Claude Code, another agent or an app around them puts these before what was typed, if anything.
_PREFACE = Regex(r"\s*<(system[-_]instruction|system-reminder|teammate-message|ci-monitor-event)\b")
# Built-in commands whose arguments are no task, as those of /plan and /goal are.
_HOUSEKEEPING = """
    /add-dir /advisor /agents /branch /btw /bug /cd /clear /color /compact /config /context /copy
    /cost /effort /exit /export /fast /feedback /help /hooks /ide /login /mcp /memory /model
    /output-style /permissions /plugin /rename /resume /rewind /sandbox /status /theme /usage
"""
_SUMMARY_OPENING = "This session is being continued"
_SUMMARY_ENDINGS = ("\nIf you need specific details", "\nPlease continue", "\nContinue the conv")
_TASK_HEADING = "Primary Request and Intent"
_NEXT_HEADING = "Key Technical Concepts"


def texts_of(blocks: list[dict[str, Any]]) -> list[str]:
    return [str(block.get("text", "")) for block in blocks if block.get("type") == "text"]


def typed_in(record: dict[str, Any]) -> str:
    """A prompt, a slash command or a message sent during a turn. Nothing for other records."""
    texts = _queued_texts(record.get("attachment")) or _prompt_texts(record)
    return " ".join(_as_typed(_without_prefaces(text)) for text in texts).strip()


def is_command(prompt: str) -> bool:
    name = prompt.partition(" ")[0]
    return name.rfind("/") == 0  # A path has more than one.


def _is_from_a_person(entry: dict[str, Any]) -> bool:
    origin = entry.get("origin")
    if isinstance(origin, dict) and origin.get("kind") != "human":
        return False
    return not entry.get("isMeta")


def _queued_texts(attachment: object) -> list[str]:
    if not isinstance(attachment, dict) or attachment.get("type") != "queued_command":
        return []
    is_prompt = attachment.get("commandMode", "prompt") == "prompt"
    if is_prompt and _is_from_a_person(attachment):
        content = attachment.get("prompt")
        return texts_of(transcript.blocks_of({"type": "user", "message": {"content": content}}))
    return []


def _prompt_texts(record: dict[str, Any]) -> list[str]:
    blocks = transcript.blocks_of(record)
    is_result = any(block.get("type") == "tool_result" for block in blocks)
    if is_result or not _is_from_a_person(record):
        return []
    return texts_of(blocks)


def _without_prefaces(text: str) -> str:
    start = 0
    while preface := _PREFACE.match(text, start):
        closing = f"</{preface[1]}>"
        end = text.find(closing, start)
        if end < 0:
            return ""
        start = end + len(closing)
    return text[start:].strip()


def _as_typed(text: str) -> str:
    if text.startswith(_NOT_TYPED):
        return ""
    if not text.startswith("<command-"):
        return text
    name = "/" + _inside("command-name", text).removeprefix("/")
    arguments = _inside("command-args", text)
    # The record of a skill or a custom command starts with its message; a built-in's does not.
    is_task = bool(arguments) or text.startswith("<command-message>")
    if not is_task or name in _HOUSEKEEPING.split():
        return ""
    return f"{name} {arguments}"


def _inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def task_in_summary(summary: str, is_only_source: bool) -> str:
    """The part of a compaction summary that states the task. Any text is better than none."""
    if _TASK_HEADING in summary:
        section = summary.rpartition(_TASK_HEADING)[2].lstrip(":* \n")
        before, next_heading, _ = section.partition(_NEXT_HEADING)
        if next_heading:
            return before.rstrip("#* ").removesuffix("2.").rstrip("#* \n")
        return _without_ending(section)
    if summary.startswith(_SUMMARY_OPENING):
        body = summary.partition("\n")[2] or summary
        return _without_ending(body.rpartition("</system-reminder>")[2])
    return summary if is_only_source else ""


def _without_ending(text: str) -> str:
    for ending in _SUMMARY_ENDINGS:
        text = text.partition(ending)[0]
    return text.strip()
