"""Matches paths against patterns in gitignore syntax, as git does. It never looks at the disk."""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from re import Match

_WITHOUT_TRAILING_SPACES = Regex(r"(?s)(?: *(?:\\.?|[^ \\]))*")
_SET_MEMBER = Regex(r"(?s)\[:([a-z]*):\]|(\\.|[^\\])(?:-(\\.|[^\]\\]))?")
_PIECE = Regex(
    r"(?s)(?P<folders>(?<![^/])\*{2,}/)|(?P<everything>(?<![^/])\*{2,}\Z)|(?P<name>\*+)|(?P<one>\?)"
    r"|\[(?P<negated>[!^]?)(?P<set>(?:\]|(?![\]!^])|(?<!\[)(?!\]))"
    r"(?:\[:[a-z]*:\]|\\.|(?!\[:[a-z]*:\])[^\]\\])*)\]"
    r"|(?P<literal>\\.|[^\[\\])|."
)
_WILDCARDS = {"folders": "(?:[^/]+/)*", "everything": ".+", "name": "[^/]*", "one": "[^/]"}
_NAMED_SETS = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\r\n",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_NEVER = "(?!)"  # For git, a malformed pattern matches nothing.


class IgnorePatterns:
    """The lines of one .gitignore."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._rules = [_Rule(line) for line in lines if not line.startswith("#")]

    def matches(self, path: str, is_folder: bool = False) -> bool:
        return self.matching_line(path, is_folder) is not None

    def matching_line(self, path: str, is_folder: bool = False) -> str | None:
        """The line that makes `path` match. `path` is relative, with `/` and without `..`."""
        names = path.split("/")
        # From the top, since nothing can be taken back out of a folder that matches.
        for depth in range(1, len(names) + 1):
            rule = self._last_rule("/".join(names[:depth]), is_folder or depth < len(names))
            if rule and not rule.is_negated:
                return rule.line
        return None

    def _last_rule(self, path: str, is_folder: bool) -> _Rule | None:
        for rule in reversed(self._rules):
            if rule.matches(path, is_folder):
                return rule
        return None


class _Rule:
    def __init__(self, line: str) -> None:
        self.line = line
        trimmed = _WITHOUT_TRAILING_SPACES.match(line)
        pattern = trimmed[0] if trimmed else line
        self.is_negated = pattern.startswith("!")
        self._is_for_folders = pattern.endswith("/")
        pattern = pattern.removeprefix("!").removesuffix("/")
        self._is_anchored = "/" in pattern
        self._pattern = pattern.removeprefix("/")
        # Most paths lack a pattern's plain text, and then it need not be translated.
        has_syntax = "[" in pattern or "\\" in pattern
        self._plain_parts = (
            [] if has_syntax else pattern.replace("?", "*").replace("/", "*").split("*")
        )
        self._regex: Regex | None = None

    def matches(self, path: str, is_folder: bool) -> bool:
        if self._is_for_folders and not is_folder:
            return False
        if not self._is_anchored:
            path = path.rpartition("/")[2]
        if not all(part in path for part in self._plain_parts):
            return False
        self._regex = self._regex or Regex("(?s)" + _PIECE.sub(_translated, self._pattern))
        return bool(self._regex.fullmatch(path))


def _translated(piece: Match[str]) -> str:
    if piece.lastgroup == "literal":
        return _escaped(piece[0][-1])
    if piece.lastgroup == "set":
        return _character_set(piece["set"], bool(piece["negated"]))
    return _WILDCARDS.get(piece.lastgroup or "", _NEVER)


def _character_set(members: str, is_negated: bool) -> str:
    inside = "^" if is_negated else ""
    for member in _SET_MEMBER.finditer(members):
        name, first, last = member.groups()
        if name is not None:
            if name not in _NAMED_SETS:
                return _NEVER
            inside += _NAMED_SETS[name]
        elif last and first[-1] < last[-1]:
            inside += f"{_escaped(first[-1])}-{_escaped(last[-1])}"
        else:
            inside += _escaped(first[-1])
    return f"(?!/)[{inside}]"


def _escaped(character: str) -> str:
    return character if character.isalnum() else f"\\{character}"
