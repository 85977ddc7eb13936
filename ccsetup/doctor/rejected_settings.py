"""Finds the settings outside `hooks` for which Claude Code ignores a whole file."""

from collections.abc import Iterator

from ccsetup.agents.claude import host, settings_keys
from ccsetup.agents.claude.settings_kinds import Fault
from ccsetup.doctor.findings import SettingsFile


def faults(file: SettingsFile) -> Iterator[Fault]:
    for fault in settings_keys.faults(file.value):
        if not (fault.is_skipped or _is_forgiven([*map(str, fault.place)])):
            yield fault


def _is_forgiven(keys: list[str]) -> bool:
    if keys[0] == "env" and len(keys) > 1:
        return True  # Any value is turned into text.
    leading = [keys[:length] for length in range(1, len(keys) + 1)]
    return any(
        ".".join(each) in host.FORGIVEN_SETTINGS or settings_keys.is_managed_only(each)
        for each in leading
    )
