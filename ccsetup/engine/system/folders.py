"""Where the running scripts, the engine and the user's Claude Code settings are."""

from __future__ import annotations

import os
import sys

_IS_CACHED = __file__.endswith(".pyc")  # See `engine_cache`.
_IMPORTED_FROM = __file__[: __file__.rindex(os.path.join("ccsetup", "engine", "system")) - 1]
# What holds the sources: a copy in the cache, a plugin's folder, or engine.zip itself.
ENGINE = os.path.dirname(_IMPORTED_FROM) if _IS_CACHED else _IMPORTED_FROM

_mended: list[str] = []


def scripts_folder() -> str:
    """The folder of the `dispatch.py` that started this process."""
    return os.path.dirname(os.path.abspath(sys.argv[0]))


def user_claude_dir() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def mark_engine_as_used() -> None:
    """This keeps the running copy from being pruned."""
    try:
        if _IS_CACHED:
            os.utime(ENGINE)
    except OSError:
        pass  # In Claude Code's sandbox the cache is read-only.


def mend_engine() -> bool:
    """Whether the running copy was damaged when this call began. It is then whole again."""
    if _IS_CACHED and not _mended:
        from ccsetup.engine.system.engine_cache import mend

        if mend(os.path.join(scripts_folder(), "engine.zip"), ENGINE):
            _mended.append(ENGINE)
    return bool(_mended)


def is_same(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
