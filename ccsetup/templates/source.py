"""Where a template comes from, and its versions, chosen as Copier chooses them."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.version import InvalidVersion
from packaging.version import Version as Number

from ccsetup.base import cache, git
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.config.standard import Standard
from ccsetup.engine.system.errors import UserError
from ccsetup.templates import bundle, urls
from ccsetup.templates.packing import without_credentials

CATALOG = "template/.claude/hooks/ccsetup/catalog.json"
_ALIASES = {"gh:": "https://github.com/", "gl:": "https://gitlab.com/"}
URL = re.compile(r"[^/\\]{2,}:")
_COMMIT_NAME = re.compile(r"(.+-g)?[0-9a-f]{7,64}")
_REMOTE_HEAD = "refs/remote-head"
_REFSPECS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", f"+HEAD:{_REMOTE_HEAD}")


class MissingTemplate(UserError):
    """The source cannot be reached, or lacks the version that was installed from it."""


@dataclass(frozen=True)
class Version:
    url: str
    repository: Path
    commit: str

    @cached_property
    def name(self) -> str:
        return git.run(self.repository, "describe", "--tags", "--always", self.commit)

    @property
    def title(self) -> str:
        """For people: with ccsetup's version number."""
        if self.standard.name:
            return f"{self.name} (ccsetup {self.catalog.version})"
        return f"{self.catalog.version} ({self.name})"

    def is_called(self, name: str) -> bool:
        """How much of a commit's id git gives depends on the clone, and on `core.abbrev`."""
        tag, _, digits = name.rpartition("-g")
        is_same_commit = bool(_COMMIT_NAME.fullmatch(name)) and self.commit.startswith(digits)
        return is_same_commit and tag == self.name.rpartition("-g")[0]

    @cached_property
    def catalog(self) -> Catalog:
        if entries := self._json(CATALOG):
            return Catalog(entries).beside(self.standard.hooks, chosen=[])
        raise UserError(f"{self.url} is not a ccsetup template: it has no {CATALOG}.")

    @cached_property
    def standard(self) -> Standard:
        return Standard(self._json("standard.json"))

    def _json(self, path: str) -> dict[str, Any]:
        file = git.read_tree(self.repository, self.commit, path).get(path)
        try:
            return dict(json.loads(file.data)) if file else {}
        except ValueError as error:
            raise UserError(f"{path} in {self.url} at {self.name} is broken: {error}.") from None


class Source:
    """A template's URL, with a mirror in the cache. It is fetched at most once."""

    def __init__(self, url: str, base: Path | None = None) -> None:
        """A relative path, which plain Copier records as it was typed, starts from `base`."""
        self.url = url  # As it is recorded.
        self.location = _location(url, base or Path())  # As git takes it.
        self.mirror = cache.place("mirrors", url if URL.match(url) else self.location)
        self.fetched = False
        self._is_checked = False
        self._found: dict[str | None, Version] = {}
        self._is_ancestor: dict[tuple[str, str], bool] = {}

    def fetch(self, seconds: float | None = None) -> None:
        if self.fetched:
            return
        if self.is_only_cached:
            bundle.unpack()
        words = ("--update-shallow", "--", self.location, *_REFSPECS)
        with cache.lock(self.mirror):
            self._check_mirror()
            try:
                git.fetch_into(self.mirror, *words, seconds=seconds)
            except git.GitError as error:
                raise MissingTemplate(
                    f"The template at {self.url} cannot be reached: {error}"
                ) from None
        self.fetched = True
        self._found.clear()

    @property
    def is_local(self) -> bool:
        return not URL.match(self.location) or self.location.startswith("file:")

    @property
    def is_only_cached(self) -> bool:
        """Whether it was bundled from a copy of the source that had no git history."""
        return (cache.root() / "bundled").as_uri() in self.url

    def is_same_place(self, other: "Source") -> bool:
        """Whether both spell one repository. Neither is reached, and a clone is another place."""
        if self.is_local and other.is_local:
            return urls.folder(self.location) == urls.folder(other.location)
        if self.is_local or other.is_local:
            return False
        return urls.is_same_remote(self.location, other.location)

    def wanted(self, ref: str | None) -> Version:
        """The version to move to: `ref`, or the latest."""
        self.fetch()
        if version := self.known(ref):
            return version
        raise UserError(f"The template at {self.url} has no version {ref}. Check --ref.")

    def known(self, ref: str | None) -> Version | None:
        """The same, from what was last fetched."""
        if ref not in self._found and self.mirror.exists():
            self._check_mirror()
            name = ref or newest_tag(self.mirror) or "HEAD"
            if commit := git.commit_of(self.mirror, _REMOTE_HEAD if name == "HEAD" else name):
                self._found[ref] = Version(self.url, self.mirror, commit)
        return self._found.get(ref)

    def installed(self, ref: str, moved_to: "Source | None" = None) -> Version:
        """A version that was recorded. The network is the last resort."""
        try:
            return self.known(ref) or self.bundled(ref) or self._fetched(ref)
        except MissingTemplate:
            if moved_to is None:
                raise
        return moved_to.installed(ref)

    def own(self, ref: str) -> Version | None:
        """A recorded version, if this very template has it. The bundled one does not count."""
        if not self.known(ref):
            self.fetch()
        return self.known(ref)

    def is_behind(self, version: Version, other: Version) -> bool:
        """Whether `other` already has all of `version`."""
        key = (version.commit, other.commit)
        if key not in self._is_ancestor:
            self._is_ancestor[key] = git.is_ancestor(other.repository, *key)
        return self._is_ancestor[key]

    def _check_mirror(self) -> None:
        if not self._is_checked:
            with cache.lock(self.mirror):
                git.ensure_sound(self.mirror, bare=True)
            self._is_checked = True

    def bundled(self, ref: str) -> Version | None:
        repository, origin = bundle.unpack()
        # A tag of the same name in another template is another version.
        is_comparable = recordable(origin) == self.url or _COMMIT_NAME.fullmatch(ref)
        if is_comparable and (commit := git.commit_of(repository, ref)):
            self._found[ref] = Version(self.url, repository, commit)
        return self._found.get(ref)

    def _fetched(self, ref: str) -> Version:
        if version := self.own(ref):
            return version
        raise MissingTemplate(
            f"The installed version, {ref}, is not in {self.url}, so edits cannot be compared with "
            "it. Correct `_commit` or `_src_path` in the answers file."
        )


def _location(url: str, base: Path) -> str:
    for alias, host in _ALIASES.items():
        if url.startswith(alias):
            return host + url.removeprefix(alias).lstrip("/")
    location = url.removeprefix("git+")
    if URL.match(location):
        return location
    return str((base / os.path.expanduser(location)).resolve())


def first_version(template: str | None, ref: str | None) -> Version:
    """The version that a new install starts from."""
    if template:
        return Source(given_url(template)).wanted(ref)
    repository, origin = bundle.unpack()
    commit = git.commit_of(repository, ref or newest_tag(repository) or "HEAD")
    url = recordable(origin)
    return Version(url, repository, commit) if commit else Source(url).wanted(ref)


def given_url(template: str) -> str:
    if without_credentials(template) != template:
        raise UserError(
            "The template's URL would be committed, and it holds a user name or token. Leave that "
            "out, and give it to git through a credential helper."
        )
    return recordable(template)


def recordable(url: str) -> str:
    """`url` spelled so that plain Copier takes it for a git repository, from any folder."""
    if not URL.match(url):
        path = Path(os.path.expanduser(url)).resolve()
        return str(path) if (path / ".git").exists() else f"git+{path.as_uri()}"
    understood = url.startswith(("git@", "git://", "git+", *_ALIASES, *_ALIASES.values()))
    return url if understood or url.endswith(".git") else f"git+{url}"


def version_tags(repository: Path, *filters: str) -> dict[Number, str]:
    numbers = {}
    tags = git.run(repository, "for-each-ref", "--format=%(refname:strip=2)", *filters, "refs/tags")
    for tag in tags.split():
        with suppress(InvalidVersion):
            numbers[Number(tag)] = tag
    return numbers


def newest_tag(repository: Path) -> str | None:
    tags = version_tags(repository)
    releases = [number for number in tags if not number.is_prerelease]
    return f"refs/tags/{tags[max(releases)]}" if releases else None
