"""What .pre-commit-config.yaml says of how a tool is run, and on which files."""

from __future__ import annotations

import os

from ccsetup.engine.system.fast import Regex
from ccsetup.engine.toolchain import small_yaml
from ccsetup.engine.toolchain.detection import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONFIG = ".pre-commit-config.yaml"


class PreCommitHook:
    """pre-commit runs it in the folder of the configuration, and its paths start there."""

    def __init__(self, fields: dict[str, Any], config: dict[str, Any]) -> None:
        self.id = _text(fields, "id")
        self.entry = _text(fields, "entry")  # The command, for a hook of the repository's own.
        self.args = _texts(fields, "args")
        self.types = _texts(fields, "types") + _texts(fields, "types_or")
        # Regular expressions: the whole file's, and the hook's own.
        self.files = [_text(each, "files") for each in (config, fields) if _text(each, "files")]
        self.exclude = [
            _text(each, "exclude") for each in (config, fields) if _text(each, "exclude")
        ]

    def covers(self, path: str) -> bool:
        """Whether `files` and `exclude` let it run on `path`, which has `/`."""
        if any(Regex(pattern).search(path) for pattern in self.exclude):
            return False
        return all(Regex(pattern).search(path) for pattern in self.files)


def hooks_in(folder: str) -> list[PreCommitHook]:
    """Empty where there is no configuration, or one that pre-commit would refuse too."""
    try:
        config = small_yaml.parse(read(os.path.join(folder, CONFIG)))
    except ValueError:
        return []
    entries = [hook for repo in _tables(config, "repos") for hook in _tables(repo, "hooks")]
    hooks = [PreCommitHook(fields, config) for fields in entries]
    return [
        hook for hook in hooks if all(Regex(each).is_valid() for each in hook.files + hook.exclude)
    ]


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
