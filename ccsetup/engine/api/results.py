"""What a hook can answer. The dispatcher picks the channel that suits the event."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Result:
    """One answer from a hook. A hook returns one, a list of them, or None."""

    def __init__(self, kind: str, value: Any, unless_saved: bool = False) -> None:
        self.kind = kind
        self.value = value
        self.unless_saved = unless_saved  # See `unless_saved`.
        self.hook = ""  # The dispatcher fills it in.

    def __repr__(self) -> str:
        return f"{self.kind}({self.value!r})"


def add_context(text: str) -> Result:
    """Give Claude `text` to read. State facts: orders can be taken for prompt injection."""
    return Result("add_context", text)


def replace_output(text: str) -> Result:
    """Show Claude `text` in place of the tool's output. PostToolUse only."""
    return Result("replace_output", text)


def deny(reason: str) -> Result:
    """Stop the tool call or the prompt, and say why."""
    return Result("deny", reason)


def ask(reason: str) -> Result:
    """Have the person confirm the tool call. PreToolUse only."""
    return Result("ask", reason)


def tell_person(text: str) -> Result:
    """Show `text` to the person. Claude does not see it."""
    return Result("tell_person", text)


def replace_response(response: Any) -> Result:
    """Replace the whole `tool_response` with one of the same shape. Not public API."""
    return Result("replace_response", response)


def unless_saved(decision: Result) -> Result:
    """A deny or ask that lapses if a later hook answers `work_saved`. Not public API.

    So it stands whenever the save fails, or there is no hook to make one.
    """
    return Result(decision.kind, decision.value, unless_saved=True)


def if_restarted(text: str) -> Result:
    """On Stop: context that is sent only if another hook restarts the turn. Not public API."""
    return Result("if_restarted", text)


def work_saved() -> Result:
    """All that this call would discard can be brought back. Not public API."""
    return Result("work_saved", "")


def watch_failed_commands() -> Result:
    """On SessionStart: also run this hook on commands that exit non-zero. Not public API."""
    return Result("watch_failed_commands", "")
