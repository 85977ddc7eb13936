"""What the configuration of pre-commit or prek says of how a tool is run, and on which files."""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex
from ccsetup.engine.toolchain import small_toml, small_yaml
from ccsetup.engine.toolchain.detection import pre_commit_config, read
from ccsetup.engine.toolchain.wildcards import alternatives, covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class PreCommitHook:
    """pre-commit runs it in the folder of the configuration, and its paths start there."""

    def __init__(self, fields: dict[str, Any], config: dict[str, Any]) -> None:
        self.id = _text(fields, "id")
        self.entry = _text(fields, "entry")  # The command, for a hook of the repository's own.
        self.args = _texts(fields, "args")
        self.types = _texts(fields, "types") + _texts(fields, "types_or")
        # The whole file's, and the hook's own.
        self.files = [each["files"] for each in (config, fields) if each.get("files")]
        self.exclude = [each["exclude"] for each in (config, fields) if each.get("exclude")]

    def covers(self, path: str) -> bool:
        """Whether `files` and `exclude` let it run on `path`, which has `/`."""
        if any(_selects(pattern, path) for pattern in self.exclude):
            return False
        return all(_selects(pattern, path) for pattern in self.files)

    def is_valid(self) -> bool:
        patterns = [each for each in self.files + self.exclude if not isinstance(each, dict)]
        return all(isinstance(each, str) and Regex(each).is_valid() for each in patterns)


def hooks_in(folder: str) -> list[PreCommitHook]:
    """Empty where there is no configuration, or one that pre-commit would refuse too."""
    path = pre_commit_config(folder)
    reader = small_toml if path.endswith(".toml") else small_yaml
    try:
        config = reader.parse(read(path))
    except ValueError:
        return []
    entries = [hook for repo in _tables(config, "repos") for hook in _tables(repo, "hooks")]
    hooks = [PreCommitHook(fields, config) for fields in entries]
    return [hook for hook in hooks if hook.is_valid()]


def _selects(pattern: str | dict[str, Any], path: str) -> bool:
    """`pattern` is a regular expression, or prek's `{glob = ...}` with one wildcard or a list."""
    if isinstance(pattern, str):
        return bool(Regex(pattern).search(path))
    globs = _texts(pattern, "glob") or [_text(pattern, "glob")]
    return covers([each for glob in globs for each in alternatives(glob)], path)


def _text(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def _texts(fields: dict[str, Any], key: str) -> list[str]:
    return [item for item in _items(fields, key) if isinstance(item, str)]


def _tables(fields: object, key: str) -> list[dict[str, Any]]:
    return [item for item in _items(fields, key) if isinstance(item, dict)]


def _items(fields: object, key: str) -> list[object]:
    value = fields.get(key) if isinstance(fields, dict) else None
    return value if isinstance(value, list) else []
