"""Says which routes to the model are closed, for `doctor` and `test --live`."""

from ccsetup.doctor.routes import State
from ccsetup.ui.outcome import Block, Indented


def described(states: list[State]) -> list[Block]:
    """A line for the closed routes, and one for each reason why others are open."""
    if not states:
        return []
    by_reason: dict[str, list[str]] = {}
    for state in states:
        by_reason.setdefault(state.why_open, []).append(state.route.value)
    blocks: list[Block] = ["Routes by which a secret could reach the model:"]
    for reason, names in by_reason.items():
        listed = ", ".join(names)
        blocks.append(Indented(f"Open: {listed} ({reason})" if reason else f"Closed: {listed}"))
    return blocks


def as_json(states: list[State]) -> list[dict[str, object]]:
    return [
        {"route": each.route.value, "closed": not each.why_open, "reason": each.why_open or None}
        for each in states
    ]
