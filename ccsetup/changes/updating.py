"""Plans the move of one install to another version, for `update` and `fleet update`."""

from contextlib import suppress

from packaging.version import InvalidVersion
from packaging.version import Version as Number

from ccsetup.base.errors import UserError
from ccsetup.changes import staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.templates.source import Source, Version


def destination(old: Version, source: Source, ref: str | None) -> Version:
    """The version to move to. It is the installed one if the latest release is no newer."""
    new = source.wanted(ref)
    if not is_older(source, new, old):
        return new
    if ref:
        raise UserError(
            f"{new.name} is older than the installed {old.name}; there is no downgrade."
        )
    return Version(source.url, old.repository, old.commit)


def is_older(source: Source, version: Version, other: Version) -> bool:
    if version.commit == other.commit:
        return False
    # Without a dot, a commit's id that is all digits would pass for a version number.
    if version.url == other.url and "." in version.name and "." in other.name:
        with suppress(InvalidVersion):
            return Number(version.name) < Number(other.name)
    return source.is_behind(version, other)


def plan_update(installed: Installed, version: Version, conflict: str | None = None) -> Plan:
    return staging.stage(installed.target, installed, installed.wanted(version), conflict)


def waiting(installed: Installed) -> Version | None:
    """A newer version, as far as the last fetch knows."""
    latest, current = installed.source.known(None), installed.version
    if latest is None or latest.commit == current.commit:
        return None
    if is_older(installed.source, latest, current):
        return None
    return latest
