"""Finds the secrets that this machine holds, in its environment and the project's .env files.

They are read anew for each event, and never stored. Every output comes through here, so the
judging of a value, and git, wait until the value seems to be in the text.
"""

from __future__ import annotations

import os

from runtime.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match

    from runtime.env_in_git import EnvInGit
    from runtime.finders import Span

_KIND = "known-secret"
_SHORTEST = 8
_SECRET_NAME = Regex(
    r"PASS(?:WORD|WD|PHRASE)|SECRET|(?:TOKEN|APIKEY|CREDENTIALS?)(?![A-Z])"
    r"|(?<![A-Z])(?:PASS|KEYS?|AUTH|PAT|SALT|CREDS)(?:_?\d*\Z|_(?:B64|BASE|HEX|PROD|DEV|TEST|LIVE))"
    r"|_PWD\Z"
)
# What is about a secret, and what is published.
_HARMLESS_NAME = Regex(
    r"_(?:FILE|PATH|DIR|ID|NAME|ARN|TYPE|HEADER|HOST|REGION|VERSION|SHA|COMMIT|BUCKET|MODEL)\Z"
    r"|PUBLIC|PUBLISHABLE|\A(?:GPG|GIT_CONFIG)_KEY|CACHE_KEY"
)
_URL_PASSWORD = Regex(r"://[^\s/:@]*:([^\s/]+)@")
_URL_ESCAPES = Regex(r"(?:%[0-9A-Fa-f]{2})+")
_LETTERS_AND_DIGITS = Regex(r"[A-Za-z0-9]+")

_ENV_FILE = Regex(r"\.env(?:rc)?(?:[._-]|\Z)|.+\.env\Z")
_WORKSPACES = ("apps", "packages", "services", "libs", "crates", "modules", "projects")
_NOT_THE_PROJECTS = (".git", ".claude", ".venv", "venv", "node_modules", "__pycache__")
_MOST_FOLDERS = 200
_MOST_ENTRIES = 1000


class Value:
    def __init__(self, text: str, has_secret_name: bool, file: str | None) -> None:
        self.text = text
        self.has_secret_name = has_secret_name
        self.file = file  # None for the environment.
        # No escaping or encoding changes these.
        self.plain_parts = [part[0] for part in _LETTERS_AND_DIGITS.finditer(text)]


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
        from runtime import secret_values

        if secret_values.is_ordinary(value):
            return
        for start, end in secret_values.occurrences(value.text, text):
            if self._is_private(value):
                yield start, end, _KIND

    def _is_private(self, value: Value) -> bool:
        from runtime.env_in_git import EnvInGit

        if self._git is None:
            self._git = EnvInGit(self._files)
        return self._git.is_private(value)


def _from_environment() -> Iterator[Value]:
    for name, text in os.environ.items():
        if "@" in text:
            yield from _url_passwords(text, None)
        if len(text) >= _SHORTEST and _is_secret_name(name):
            yield from _whole_and_lines(text, True, None)


def _from_files(paths: list[str]) -> Iterator[Value]:
    for path in paths:
        from runtime import dotenv

        for name, text in dotenv.read(path):
            yield from _url_passwords(text, path)
            if not _HARMLESS_NAME.search(name.upper()):
                yield from _whole_and_lines(text, _is_secret_name(name), path)


def _url_passwords(text: str, file: str | None) -> Iterator[Value]:
    for match in _URL_PASSWORD.finditer(text):
        yield Value(match[1], True, file)
        if "%" in match[1]:
            yield Value(_url_decoded(match[1]), True, file)


def _whole_and_lines(text: str, has_secret_name: bool, file: str | None) -> Iterator[Value]:
    yield Value(text.strip(), has_secret_name, file)
    if "\n" in text:  # Grep shows one line of it.
        yield from (Value(line.strip(), False, file) for line in text.split("\n"))


def _is_secret_name(name: str) -> bool:
    name = name.upper()
    return bool(_SECRET_NAME.search(name)) and not _HARMLESS_NAME.search(name)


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
    paths = [each.path for each in entries if ".env" in each.name and _ENV_FILE.match(each.name)]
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
