"""The templates of one run, each fetched once for all its workers."""

from pathlib import Path

from ccsetup.base import cache
from ccsetup.changes.staging import Installed
from ccsetup.engine.system.errors import UserError
from ccsetup.repo.target import Target
from ccsetup.templates.source import MissingTemplate, Source, Version, first_version

_FETCH_SECONDS = 120


class SharedSource(Source):
    """A source that one process fetches for all, leaving word of how it went in `run_folder`."""

    def __init__(self, url: str, base: Path, run_folder: Path) -> None:
        super().__init__(url, base)
        self._word = run_folder / self.mirror.name

    def fetch(self, seconds: float | None = None) -> None:
        if self.fetched:
            return
        with cache.lock(self.mirror.with_suffix(".shared")):
            if not self._word.exists():
                try:
                    super().fetch(_FETCH_SECONDS)
                    self._word.touch()
                except UserError as error:
                    self._word.write_text(str(error), encoding="utf-8")
        if failure := self._word.read_text(encoding="utf-8"):
            raise MissingTemplate(failure)
        self.fetched = True


class Sources:
    """A worker keeps each source, and with it the versions that it has looked up."""

    def __init__(self, run_folder: Path) -> None:
        self._run_folder = run_folder
        self._known: dict[tuple[str, str], Source] = {}
        self._stock: dict[str | None, Version] = {}

    def get(self, url: str, checkout: Path) -> Source:
        """The same relative path can mean another template in each checkout."""
        source = SharedSource(url, checkout, self._run_folder)
        return self._known.setdefault((url, source.location), source)

    def stock(self, ref: str | None) -> Version:
        if ref not in self._stock:
            self._stock[ref] = first_version(None, ref)
        return self._stock[ref]

    def installed(
        self, target: Target, checkout: Path, moved_to: Source | None = None
    ) -> Installed:
        """`target` is the checkout, or a copy of one of its branches."""
        source = self.get(target.answers().url, checkout)
        if moved_to is None:  # A template that is being left may be gone.
            source.fetch()
        return Installed.at(target, source, moved_to)
