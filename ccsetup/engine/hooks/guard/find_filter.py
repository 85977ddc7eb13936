"""Tells from its words alone how much of what it looks through a `find` deletes.

A filter is narrow if every way to the deletion passes a test that picks files out: by a name that
is more than wildcards, or by age, size, owner, inode, emptiness or being a link. A negated test
picks nothing out, and nor do `-type f`, a depth, or a test that comes after the deletion.
"""

from __future__ import annotations

from ccsetup.engine.shell.find_command import PRINTS, FindCommand, Term

_NAME_TESTS = {"-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-lname"}
_OTHER_TESTS = {
    *("-amin", "-atime", "-cmin", "-ctime", "-mmin", "-mtime", "-newer", "-newermt"),
    *("-size", "-inum", "-samefile", "-links", "-user", "-uid", "-group", "-gid", "-perm"),
    *("-empty", "-nouser", "-nogroup"),
}
_WILDCARDS = "*?./^$+\\"


class Filter:
    """With `is_piped`, what it prints is deleted by the next program."""

    def __init__(self, find: FindCommand, is_piped: bool) -> None:
        self._is_piped = is_piped
        self._deletions: list[bool] = []  # Whether each is narrow.
        ends_narrow = self._follow(find.expression, is_narrow=False)
        if is_piped and not self._deletions:  # With no action, it prints what passes.
            self._deletions.append(ends_narrow)
        self.deletes = bool(self._deletions)
        self.is_narrow = all(self._deletions)
        prunes = any(term.name == "-prune" for term in find.terms)
        self.picks_git = not prunes and any(map(_asks_for_git, find.terms))

    def _follow(self, term: Term, is_narrow: bool) -> bool:
        """Whether the files that pass `term` are picked out, given whether those before it are."""
        if term.removes_what_is_found or (self._is_piped and term.name in PRINTS):
            self._deletions.append(is_narrow)
        elif term.runs_rm:  # The name beside what is found picks files out, as in `rm {}.bak`.
            self._deletions.append(is_narrow or "{}/.git" not in term.command)
        picks_out = _picks_out(term)
        if term.choices:
            ends = [self._follow_each(choice, is_narrow) for choice in term.choices]
            picks_out = all(ends)
        return is_narrow or (picks_out and not term.is_negated)

    def _follow_each(self, terms: list[Term], is_narrow: bool) -> bool:
        for term in terms:
            is_narrow = self._follow(term, is_narrow)
        return is_narrow


def _picks_out(term: Term) -> bool:
    if term.name in _NAME_TESTS:
        return bool(term.value.strip(_WILDCARDS))
    if term.name in ("-type", "-xtype"):
        return term.value == "l"
    return term.name in _OTHER_TESTS


def _asks_for_git(term: Term) -> bool:
    return term.name in _NAME_TESTS and term.value == ".git" and not term.is_negated
