"""What Claude asked to see: whole but for its noise, or a digest if it cannot be shown whole."""

from __future__ import annotations

from ccsetup.engine.hooks.squeeze.intent import Intent

_PLAIN_CHARACTERS = 3700  # Text with no shape is only sampled, and the rest is in its file.
_CODE_HOSTS = ("api.github.com", "gitlab.com/api/")


class Cleaned:
    def __init__(self, text: str, dropped: str, suits_a_digest: bool = True) -> None:
        self.text = text
        self.dropped = dropped  # For the note.
        self.suits_a_digest = suits_a_digest  # Not if a digest should tell of what was dropped.


def without_noise(text: str, intent: Intent) -> Cleaned | None:
    """None if there is no noise. What has been through a filter has none."""
    cleaned = None if intent.is_filtered else _cleaned(text, intent)
    return cleaned if cleaned and cleaned.text != text else None


def _cleaned(text: str, intent: Intent) -> Cleaned | None:
    if _asks_a_code_host(intent):
        from ccsetup.engine.hooks.squeeze import json_output

        return Cleaned(json_output.without_links(text), "link fields and the starts of long hunks")
    from ccsetup.engine.hooks.squeeze import git

    if "diff --git " in text and (intent.starts("git") or intent.starts("gh")):
        short = git.without_lock_files(text, intent.command)
        return Cleaned(short, "generated hunks", suits_a_digest=False)
    if intent.starts("gh", "run") or intent.starts("gh", "pr", "checks"):
        from ccsetup.engine.hooks.squeeze.ci_logs import without_repeats

        dropped = "repeated step names, times and refreshes"
        return Cleaned(without_repeats(text), dropped, suits_a_digest=False)
    if intent.starts("git", "status"):
        return Cleaned(git.without_crowded_folders(text), "names in crowded folders")
    return None


def _asks_a_code_host(intent: Intent) -> bool:
    """Links in any other reply may be the very thing that Claude is testing."""
    if intent.starts("gh", "api") or intent.starts("glab", "api"):
        return "graphql" not in intent.command  # A query names each field that it wants.
    return intent.starts("curl") and any(host in intent.command for host in _CODE_HOSTS)


def digest(text: str, room: int, most: int) -> str:
    """By the shape of `text`. A list of its files may take `most`, and anything else `room`."""
    from ccsetup.engine.hooks.squeeze import git, searches, tables

    return (
        _outline(text, room)
        or git.diff(text, room, most)
        or git.commits(text, room)
        or searches.hits(text, room, most)
        or searches.paths(text, room, most)
        or tables.digest(text, room)
        or _plain_text(text, room)
    )


def _outline(text: str, room: int) -> str | None:
    if not text.lstrip().startswith(("{", "[")):
        return None
    from ccsetup.engine.hooks.squeeze import json_output

    return json_output.outline(text, room)


def _plain_text(text: str, room: int) -> str:
    from ccsetup.engine.excerpt.shorten import shorten
    from ccsetup.engine.hooks.squeeze.lines import Selection
    from ccsetup.engine.hooks.squeeze.runs import shows_trouble

    size = min(room, _PLAIN_CHARACTERS)
    if shows_trouble(text):
        return shorten(text, size)
    selection = Selection(text, size)
    selection.add_end(size // 4)
    selection.add_start(size)
    return selection.shown()
