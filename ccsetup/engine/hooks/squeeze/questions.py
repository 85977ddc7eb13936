"""What Claude asked to see: whole but for its noise, or a digest if it cannot be shown whole."""

from __future__ import annotations

from squeezing.intent import Intent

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
        import squeeze_json

        return Cleaned(squeeze_json.without_links(text), "link fields and the starts of long hunks")
    import squeeze_git

    if "diff --git " in text and (intent.starts("git") or intent.starts("gh")):
        short = squeeze_git.without_lock_files(text, intent.command)
        return Cleaned(short, "generated hunks", suits_a_digest=False)
    if intent.starts("gh", "run") or intent.starts("gh", "pr", "checks"):
        from squeezing.ci_logs import without_repeats

        dropped = "repeated step names, times and refreshes"
        return Cleaned(without_repeats(text), dropped, suits_a_digest=False)
    if intent.starts("git", "status"):
        return Cleaned(squeeze_git.without_crowded_folders(text), "names in crowded folders")
    return None


def _asks_a_code_host(intent: Intent) -> bool:
    """Links in any other reply may be the very thing that Claude is testing."""
    if intent.starts("gh", "api") or intent.starts("glab", "api"):
        return "graphql" not in intent.command  # A query names each field that it wants.
    return intent.starts("curl") and any(host in intent.command for host in _CODE_HOSTS)


def digest(text: str, room: int, most: int) -> str:
    """By the shape of `text`. A list of its files may take `most`, and anything else `room`."""
    import squeeze_git
    from squeezing import searches, tables

    return (
        _outline(text, room)
        or squeeze_git.diff(text, room, most)
        or squeeze_git.commits(text, room)
        or searches.hits(text, room, most)
        or searches.paths(text, room, most)
        or tables.digest(text, room)
        or _plain_text(text, room)
    )


def _outline(text: str, room: int) -> str | None:
    if not text.lstrip().startswith(("{", "[")):
        return None
    import squeeze_json

    return squeeze_json.outline(text, room)


def _plain_text(text: str, room: int) -> str:
    from runtime.shorten import shorten
    from squeezing.lines import Selection
    from squeezing.runs import shows_trouble

    size = min(room, _PLAIN_CHARACTERS)
    if shows_trouble(text):
        return shorten(text, size)
    selection = Selection(text, size)
    selection.add_end(size // 4)
    selection.add_start(size)
    return selection.shown()
