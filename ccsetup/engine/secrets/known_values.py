"""Finds the secrets that this machine holds, in its environment and the project's .env files.

They are read anew for each event, and never stored. Every output comes through here, so the
judging of a value, and git, wait until the value seems to be in the text.
"""

from __future__ import annotations

import os

from ccsetup.engine.secrets import dotenv
from ccsetup.engine.secrets.value import Value
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match

    from ccsetup.engine.secrets.detectors.span import Span
    from ccsetup.engine.secrets.env_in_git import EnvInGit

_KIND = "known-secret"
_SHORTEST = 8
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

_WORKSPACES = ("apps", "packages", "services", "libs", "crates", "modules", "projects")
_NOT_THE_PROJECTS = (".git", ".claude", ".venv", "venv", "node_modules", "__pycache__")
_MOST_FOLDERS = 200
_MOST_ENTRIES = 1000


class KnownValues:
    def __init__(self, project_dir: str, cwd: str) -> None:
        self._files = _env_files(project_dir, cwd)
        found = [*_from_environment(), *_from_files(self._files)]
        self._values = [value for value in found if len(value.text) >= _SHORTEST]
        self._git: EnvInGit | None = None

    def spans(self, text: str) -> Iterator[Span]:
        for value in self._values:
            if all(part in text for part in value.plain_parts):
                yield from self._spans_of(value, text)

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


def _from_environment() -> Iterator[Value]:
    for name, text in os.environ.items():
        if len(text) >= _SHORTEST:
            yield from _values_of(name.upper(), text, None)


def _from_files(paths: list[str]) -> Iterator[Value]:
    for path in paths:
        for name, text in dotenv.read(path):
            yield from _values_of(name.upper(), text, path)


def _values_of(name: str, text: str, file: str | None) -> Iterator[Value]:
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


def _env_files(project_dir: str, cwd: str) -> list[str]:
    folders: list[str] = []
    for start in dict.fromkeys([cwd, project_dir]):
        *below_root, root = _up_to_root(start)
        folders += below_root
        if root not in folders:
            folders += [root, *_packages(root)]
    return [path for folder in dict.fromkeys(folders) for path in _env_files_in(folder)]


def _env_files_in(folder: str) -> list[str]:
    entries = _entries(folder)
    paths = [each.path for each in entries if dotenv.is_env_file(each.name)]
    if len(entries) == _MOST_ENTRIES:
        paths.append(os.path.join(folder, ".env"))
    return paths


def _up_to_root(start: str) -> list[str]:
    """From `start` to its repository's root. Outside a repository, `start` alone."""
    folders = [start]
    while not os.path.exists(os.path.join(folders[-1], ".git")):
        parent = os.path.dirname(folders[-1])
        if parent == folders[-1]:
            return [start]
        folders.append(parent)
    return folders


def _packages(root: str) -> list[str]:
    """The folders in the root, and in those that usually hold a workspace's packages."""
    folders = _subfolders(root)
    for workspace in [each for each in folders if each.name in _WORKSPACES]:
        folders += _subfolders(workspace.path)
    return [each.path for each in folders[:_MOST_FOLDERS]]


def _subfolders(folder: str) -> list[os.DirEntry[str]]:
    entries = (each for each in _entries(folder) if each.name not in _NOT_THE_PROJECTS)
    return [each for each in entries if each.is_dir(follow_symlinks=False)]


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """Bounded, since a folder of data may hold millions."""
    try:
        with os.scandir(folder) as entries:
            return [entry for _, entry in zip(range(_MOST_ENTRIES), entries)]
    except (OSError, ValueError):
        return []
