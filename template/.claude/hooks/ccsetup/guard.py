"""Stops commands that destroy work. It prevents accidents; it is no sandbox.

It judges the programs that the shell would start, so quoted text and comments are only data.
It never answers "allow": what it lets through goes on to the user's own permission rules.
"""

from __future__ import annotations

from runtime import Event, Result, ask, deny
from runtime.fast import Regex
from runtime.programs import Program, programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def pre_tool_use(event: Event) -> Result | None:
    verdicts = [
        verdict
        for program in programs(event.command, event.cwd)
        for verdict in _verdicts(program, event)
        if verdict[0] != "off"
    ]
    if not verdicts:
        return None
    action, rule, reason = next((each for each in verdicts if each[0] == "deny"), verdicts[0])
    event.log(f"{rule}: {event.command}", stopped=1)
    return (deny if action == "deny" else ask)(f"{reason} (ccsetup guard, rule {rule})")


def _verdicts(program: Program, event: Event) -> Iterator[tuple[str, str, str]]:
    """The action, id and reason of each rule that `program` breaks."""
    for rule, reason in _dangers(program, event):
        yield event.options[rule], rule, reason
    for own in event.options["rules"]:
        if Regex(own["pattern"]).match(program.text):
            reason = own.get("reason") or "This repository does not allow that command."
            yield own.get("action", "deny"), own["id"], reason


def _dangers(program: Program, event: Event) -> Iterator[tuple[str, str]]:
    # Each module is loaded only for the commands that it judges.
    if program.name == "git":
        import guard_git

        yield from guard_git.dangers(program)
    if program.name in ("rm", "find"):
        import guard_delete

        yield from guard_delete.dangers(program, event)
    if any("/dev/" in word or "disk" in word for word in (*program.arguments, *program.writes)):
        import guard_disk

        yield from guard_disk.dangers(program)
