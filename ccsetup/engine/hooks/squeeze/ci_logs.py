"""Drops what `gh` repeats when it shows a workflow's log, or watches one."""

from __future__ import annotations

from ccsetup.engine.hooks.squeeze.lines import each_line
from ccsetup.engine.system.fast import Regex

_STAMP = Regex(r"([^\t]{1,200}\t[^\t]{1,200})\t\ufeff?\d{4}-\d\d-\d\dT[\d:.]{8,20}Z ?")
_REFRESH = Regex(r"(?m)^Refreshing (?:run|checks) status every ")


def without_repeats(text: str) -> str:
    refreshes = [refresh.start() for refresh in _REFRESH.finditer(text)]
    if refreshes:
        text = text[: refreshes[0]] + text[refreshes[-1] :]
    return _without_stamps(text) if "Z " in text and "\t" in text else text


def _without_stamps(text: str) -> str:
    """Only a step's first line keeps the names of the job and the step, and the time."""
    lines = []
    step = None
    for line in each_line(text):
        stamp = _STAMP.match(line)
        is_repeated = stamp and stamp[1] == step
        lines.append(line[stamp.end() :] if stamp and is_repeated else line)
        step = stamp[1] if stamp else None
    return "\n".join(lines)
