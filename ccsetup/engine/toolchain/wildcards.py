"""Matches names and paths against shell wildcards."""

from __future__ import annotations


def matches(name: str, pattern: str) -> bool:
    """The usual patterns need no `fnmatch`, which is slow to import."""
    start, star, end = pattern.partition("*")
    if "*" in end or "?" in pattern or "[" in pattern:
        from fnmatch import fnmatchcase

        return fnmatchcase(name, pattern)
    if not star:
        return name == pattern
    return name.startswith(start) and name.removeprefix(start).endswith(end)


def covers(patterns: list[str], path: str) -> bool:
    """A pattern may match the file's name, or `path`, which is from the root and has `/`."""
    name = path.rpartition("/")[2]
    for pattern in patterns:
        with_no_folder = pattern.replace("**/", "")
        for form in (pattern, with_no_folder):
            if matches(name, form) or matches(path, form):
                return True
    return False


def alternatives(pattern: str) -> list[str]:
    """`*.{a,b}` is `*.a` and `*.b`."""
    start, brace, rest = pattern.partition("{")
    if not brace:
        return [pattern]
    choices, _, end = rest.partition("}")
    return [start + choice + tail for choice in choices.split(",") for tail in alternatives(end)]
