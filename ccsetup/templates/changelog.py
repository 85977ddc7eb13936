"""What a template's changelogs say of the step from one version to another."""

import re

from ccsetup.base import git
from ccsetup.templates.packing import CHANGELOG
from ccsetup.templates.source import Version

UPSTREAM = "upstream-changelog.md"  # An organisation's copy of ccsetup's changelog.
# A heading, or a list item with its indented lines.
_PART = re.compile(r"^(#{2,}) (.+)|^[-*] (.+(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def news(old: Version, new: Version) -> dict[str, list[str]]:
    """The entries that only `new` has, by their heading."""
    found: dict[str, list[str]] = {}
    for name in (CHANGELOG, UPSTREAM):
        known = set(_entries(old, name))
        for heading, entry in _entries(new, name):
            if (heading, entry) not in known:
                title = f"ccsetup {heading}" if name == UPSTREAM else heading
                found.setdefault(title, []).append(entry)
    return found


def _entries(version: Version, name: str) -> list[tuple[str, str]]:
    file = git.read_tree(version.repository, version.commit, name).get(name)
    text = file.data.decode("utf-8-sig", errors="replace") if file else ""
    entries = []
    release = heading = ""
    for level, title, entry in _PART.findall(text):
        if level == "##":
            release = heading = title.strip()
        elif level:
            heading = f"{release}, {title.strip().lower()}"
        elif heading:
            entries.append((heading, " ".join(entry.split())))
    return entries
