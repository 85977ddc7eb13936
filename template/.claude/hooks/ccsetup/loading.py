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
_ModuleSpec = sys.modules["_frozen_importlib"].ModuleSpec
_FOLDER = os.path.dirname(__file__)
_OURS = {name.removesuffix(".py") for name in os.listdir(_FOLDER)}
_SUFFIX = f".{sys.implementation.cache_tag}.pyc"
_FOUR_BYTES = 0xFFFFFFFF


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
    folder, _, name = source.rpartition(os.sep)
    try:
        status = os.stat(source)
        with open(f"{folder}/__pycache__/{name.removesuffix('.py')}{_SUFFIX}", "rb", 0) as file:
            data = file.read()
        fields = (0, int(status.st_mtime), status.st_size)  # The header's, by PEP 552.
        header = _MAGIC_NUMBER + b"".join(
            (field & _FOUR_BYTES).to_bytes(4, "little") for field in fields
        )
        return marshal.loads(data[len(header) :]) if data.startswith(header) else None
    except (OSError, ValueError, EOFError):
        return None
