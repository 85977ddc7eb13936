"""Finds the secrets that this machine holds, in its environment and the project's .env files.

They are read anew for each event. Only keyed hashes are stored, for when a file loses one. Every
output comes through here, so git is asked about a value only once it is in the text.
"""

from __future__ import annotations

import os
import time

from ccsetup.engine.secrets import dotenv, env_files
from ccsetup.engine.secrets.value import Value
from ccsetup.engine.system import state
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from re import Match
    from typing import Any

    from ccsetup.engine.secrets.detectors.span import Span
    from ccsetup.engine.secrets.env_in_git import EnvInGit

_KIND = "known-secret"
_SHORTEST = 8
_KEY = "env-files"  # In the project's store.
_NOTHING_KEPT = {"files": {}, "former": [], "searched": 0}
_SEARCH_SECONDS = 60
_SECRET_NAME = Regex(
    r"PASS(?:WORD|WD|PHRASE)|SECRET|(?:TOKEN|APIKEY|CREDENTIALS?)(?![A-Z])"
    r"|(?<![A-Z])(?:(?:DB)?PASS|(?:PRIVATE|ACCESS)?KEYS?|AUTH|PAT|PSK|SALT|CREDS)"
    r"(?:_?\d*\Z|_(?:B64|BASE|HEX|PROD|STAG|DEV|TEST|LIVE))|_PWD?\Z"
)
# Under such a name, only a long random value counts.
_SUSPECT_NAME = Regex(r"KEY|PASS|JWT|BEARER|AUTHORIZATION|COOKIE|WEBHOOK|HEADERS")
# What is about a secret, and what is published.
_HARMLESS_NAME = Regex(
    r"_(?:FILE|PATH|DIR|ID|NAME|ARN|TYPE|HEADER|HOST|REGION|VERSION|SHA|COMMIT|BUCKET|MODEL)\Z"
    r"|_(?:TTL|EXPIRY|EXPIRES_IN|TIMEOUT|ALGORITHM|HASHER|PREFIX|PROJECT|NAMESPACE|AUDIENCE)\Z"
    r"|PUBLIC|PUBLISHABLE|\A(?:GPG|GIT_CONFIG)_KEY|CACHE_KEY"
)
# In a URL's login or query, or in a connection string.
_INNER_SECRET = Regex(
    r"://[^\s/:@]*:([^\s/]+)@"
    r"|(?i:[;?& ][a-z_-]{0,20}(?:password|pwd|secret|token|(?:api|account|access)_?key))"
    r"""=["']?([^\s;&"']+)"""
)
_LONG_WORD = Regex(r"[A-Za-z0-9_+/][\w+/.-]{19,}={0,2}")
_URL_ESCAPES = Regex(r"(?:%[0-9A-Fa-f]{2})+")


class KnownValues:
    def __init__(self, project_dir: str, cwd: str, has_new_file: bool = False) -> None:
        store = state.project_store(project_dir)
        before = store.get(_KEY, _NOTHING_KEPT)
        self._kept = dict(before)
        self._files = self._find_files(project_dir, cwd, has_new_file)
        self._values = _long(_from_environment())
        stamped = {path: self._read(path) for path in self._files}
        self._kept["files"] = {path: kept for path, kept in stamped.items() if kept["stamp"]}
        if self._kept != before:
            store.set(_KEY, self._kept)
        self._git: EnvInGit | None = None

    def _find_files(self, project_dir: str, cwd: str, has_new_file: bool) -> list[str]:
        """A large repository is searched in full only now and then."""
        paths, is_cut = env_files.search(project_dir, cwd, env_files.QUICK_SEARCH)
        if is_cut and (has_new_file or self._kept["searched"] < time.time() - _SEARCH_SECONDS):
            paths, _ = env_files.search(project_dir, cwd, env_files.FULL_SEARCH)
            self._kept["searched"] = time.time()
        return list(dict.fromkeys([*paths, *self._kept["files"]]))

    def _read(self, path: str) -> dict[str, Any]:
        """Takes in the file's values, and returns what to keep of it."""
        stamp, assignments = dotenv.stamp_of(path), dotenv.read(path)
        values = _long(each for name, text in assignments for each in _values_of(name, text, path))
        self._values += values
        before: dict[str, Any] = self._kept["files"].get(path, {"stamp": "", "held": []})
        if stamp == before["stamp"]:
            return before
        from ccsetup.engine.secrets.former_values import prints_of, with_lost

        held = prints_of(values)
        self._kept["former"] = with_lost(self._kept["former"], before["held"], held, path)
        return {"stamp": stamp, "held": held}

    def spans(self, text: str) -> Iterator[Span]:
        for value in self._values:
            if all(part in text for part in value.plain_parts):
                yield from self._spans_of(value, text)
        if self._kept["former"]:
            from ccsetup.engine.secrets.former_values import occurrences

            for start, end, value in occurrences(self._kept["former"], text):
                if self._is_private(value):
                    yield start, end, _KIND

    def _spans_of(self, value: Value, text: str) -> Iterator[Span]:
        from ccsetup.engine.secrets import secret_values

        if secret_values.is_ordinary(value):
            return
        for start, end in secret_values.occurrences(value.text, text):
            if self._is_private(value):
                yield start, end, _KIND

    def _is_private(self, value: Value) -> bool:
        from ccsetup.engine.secrets.env_in_git import EnvInGit

        if self._git is None:
            self._git = EnvInGit(self._files)
        return self._git.is_private(value)


def _long(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if len(value.text) >= _SHORTEST]


def _from_environment() -> Iterator[Value]:
    for name, text in os.environ.items():
        if len(text) >= _SHORTEST:
            yield from _values_of(name, text, None)


def _values_of(name: str, text: str, file: str | None) -> Iterator[Value]:
    name = name.upper()
    if "@" in text or "=" in text:
        yield from _inner_secrets(text, file)
    has_secret_name = bool(_SECRET_NAME.search(name))
    is_suspect = has_secret_name or bool(_SUSPECT_NAME.search(name))
    if not (is_suspect or file) or _HARMLESS_NAME.search(name):
        return
    yield Value(text.strip(), has_secret_name, file)
    for part in _parts(name, text, is_suspect):
        yield Value(part, False, file)


def _parts(name: str, text: str, is_suspect: bool) -> Iterator[str]:
    if "\n" in text:  # Grep shows one line of it.
        yield from map(str.strip, text.split("\n"))
    if is_suspect:
        yield from _long_parts(name, text) - {text}


def _long_parts(name: str, text: str) -> set[str]:
    """As in "Bearer KEY" or a list of keys. Those of a path or a URL are mostly ids."""
    if "WEBHOOK" in name:
        return {text.rpartition("/")[2]}
    if "://" in text or text.startswith(("/", "~", ".")):
        return set()
    return {word[0] for word in _LONG_WORD.finditer(text)}


def _inner_secrets(text: str, file: str | None) -> Iterator[Value]:
    for match in _INNER_SECRET.finditer(text):
        secret = match[1] or match[2]
        yield Value(secret, True, file)
        if "%" in secret:
            yield Value(_url_decoded(secret), True, file)


def _url_decoded(text: str) -> str:
    """Not by `urllib`, which takes as long to import as all the rest of a call."""

    def decoded(run: Match[str]) -> str:
        return bytes.fromhex(run[0].replace("%", "")).decode(errors="replace")

    return _URL_ESCAPES.sub(decoded, text)
