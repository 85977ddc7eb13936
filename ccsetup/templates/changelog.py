"""What a template's changelogs say of the step from one version to another."""

import re

from ccsetup.base import git
from ccsetup.templates.packing import CHANGELOG
from ccsetup.templates.source import Version

UPSTREAM = "upstream-changelog.md"  # An organisation's copy of ccsetup's changelog.
# A heading, a list item or a paragraph. The last two end at an empty line or at the next part.
_PART = re.compile(r"(?m)^(#{2,}) (.+)|^(?![#<]|\[.*\]:)(?:[-*] )?(.+(?:\n(?![-*] |#).+)*)")
_BEFORE_A_RELEASE = re.compile(r"(?m)^(?=## +\S)")
_UNRELEASED = re.compile(r"(?im)^## +\[?Unreleased\]?")
_FIRST_LINES = "# Changelog\n\n`ccsetup update` and its pull requests show these entries.\n"


def news(old: Version, new: Version) -> dict[str, list[str]]:
    """The entries that only `new` has, by their heading."""
    found: dict[str, list[str]] = {}
    known = {*_entries(old, CHANGELOG), *_entries(old, UPSTREAM)}
    for name in (CHANGELOG, UPSTREAM):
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
    for level, title, entry in _PART.findall("\n".join(map(str.rstrip, text.splitlines()))):
        if level == "##":
            release = heading = title.strip()
        elif level:
            heading = f"{release}, {title.strip().lower()}"
        elif heading:
            entries.append((heading, " ".join(entry.split())))
    return entries


def with_release(text: str, version: str, notes: list[str]) -> str:
    """A changelog with these notes under `version`, which takes the place of "Unreleased"."""
    text = _UNRELEASED.sub(lambda _: f"## {version}", text, count=1)
    lines = [line.strip().removeprefix("- ") for note in notes for line in note.splitlines()]
    if not any(lines):
        return text
    before, *sections = _BEFORE_A_RELEASE.split(text or _FIRST_LINES)
    is_own = bool(sections) and sections[0].split()[1].strip("[]") == version
    heading, _, written = (sections.pop(0) if is_own else f"## {version}").partition("\n")
    items = [f"- {line}" for line in lines if line and f"- {line}" not in written.splitlines()]
    parts = [before, heading, "\n".join([*items, written.strip()]), *sections]
    return "\n\n".join(part.strip() for part in parts if part.strip()) + "\n"
