"""settings.json: our handlers, and the entries of a standard."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ccsetup.base import files
from ccsetup.engine.config.wiring import Handlers, WiredFile
from ccsetup.repo import json_style
from ccsetup.repo.entries import Entry, Merge, Record

_DENY = ("permissions", "deny")


@dataclass(frozen=True)
class Wiring(Handlers):
    deny: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)  # The standard's, but for its deny rules.

    @property
    def all_entries(self) -> list[Entry]:
        return [*(Entry(_DENY, rule, is_item=True) for rule in self.deny), *self.entries]


class Settings(WiredFile):
    def __init__(self, path: Path, had: dict[str, str], added: Sequence[Record] = ()) -> None:
        super().__init__(files.read(path), str(path), had)
        self.added = list(added)

    def faults(self, wiring: Handlers) -> list[str]:
        is_off = self.document.get("disableAllHooks")
        return super().faults(wiring) + (["disableAllHooks is set"] if is_off else [])

    def lacking(self, wiring: Wiring) -> list[str]:
        """A breach for each of the standard's entries that is not there."""
        document = self.document
        return [entry.breach(document) for entry in wiring.all_entries if not entry.is_in(document)]

    def wired(self, wiring: Wiring) -> bytes | None:
        """The file with exactly this wiring of ours, or None if nothing is left of it."""
        self.rewire(wiring)
        self.added = Merge(self.document, self.had).run(wiring.all_entries, self.added)
        content = self.content()
        if content == self.before or not self.document.get():
            return content
        return json_style.beside(Path(self.document.path)).laid_out(self.before, self.document)
