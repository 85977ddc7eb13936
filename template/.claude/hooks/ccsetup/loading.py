"""Imports our own modules by the shortest way.

A call loads some thirty small modules, and Python's search for each costs more than running it.
This goes straight to the bytecode that Python keeps, and leaves everything else to Python.
It lies outside `runtime`, so that it can load that too.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

# `importlib` has these names too, and is slow to import itself.
_MAGIC_NUMBER = sys.modules["_frozen_importlib_external"].MAGIC_NUMBER
_cache_from_source = sys.modules["_frozen_importlib_external"].cache_from_source
_ModuleSpec = sys.modules["_frozen_importlib"].ModuleSpec
_FOLDER = os.path.dirname(__file__)
_OURS = {name.removesuffix(".py") for name in os.listdir(_FOLDER)}
_SUFFIX = f".{sys.implementation.cache_tag}.pyc"
_FOUR_BYTES = 0xFFFFFFFF
_PRIVATE_FOLDER = 0o700


class Loader:
    @classmethod
    def find_spec(cls, name: str, *_: object) -> Any:
        if name.partition(".")[0] not in _OURS:
            return None
        stem = _FOLDER + os.sep + name.replace(".", os.sep)
        for source, is_package in ((f"{stem}.py", False), (f"{stem}{os.sep}__init__.py", True)):
            if code := _current_bytecode(source):
                spec = _ModuleSpec(name, cls, origin=source, loader_state=code)
                spec.submodule_search_locations = [stem] if is_package else None
                return spec
        return None

    @staticmethod
    def create_module(_: object) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        spec: Any = module.__spec__
        module.__file__ = spec.origin
        exec(spec.loader_state, vars(module))


def _current_bytecode(source: str) -> CodeType | None:
    """None where there is none for the source as it is now."""
    try:
        status = os.stat(source)
        with open(_bytecode_path(source), "rb", 0) as file:
            data = file.read()
        fields = (0, int(status.st_mtime), status.st_size)  # The header's, by PEP 552.
        header = _MAGIC_NUMBER + b"".join(
            (field & _FOUR_BYTES).to_bytes(4, "little") for field in fields
        )
        return marshal.loads(data[len(header) :]) if data.startswith(header) else None
    except (OSError, ValueError, EOFError):
        return None


def _bytecode_path(source: str) -> str:
    if sys.pycache_prefix:  # As in Apple's Python.
        return str(_cache_from_source(source))
    folder, _, name = source.rpartition(os.sep)
    return f"{folder}/__pycache__/{name.removesuffix('.py')}{_SUFFIX}"


def _find_room_for_bytecode() -> None:
    """Where our folder is read-only, use the user's cache, or every call would compile afresh."""
    if sys.pycache_prefix or sys.dont_write_bytecode:
        return
    if os.access(f"{_FOLDER}/__pycache__/", os.W_OK):  # Importing this module has made it.
        return
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.path.join(caches, "ccsetup-bytecode")
    if not os.path.isabs(folder):
        return
    try:
        os.makedirs(folder, _PRIVATE_FOLDER, exist_ok=True)
    except OSError:
        return
    if os.access(folder, os.W_OK):
        sys.pycache_prefix = folder


_find_room_for_bytecode()
