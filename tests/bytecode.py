"""Gives a fresh install the bytecode of its unedited scripts. Compiling is most of a first call."""

import compileall
import os
import shutil
from importlib.util import cache_from_source
from pathlib import Path

_compiled = []


def compile_once(scripts, folder):
    """The caller holds a lock."""
    if not folder.exists():
        shutil.copytree(scripts, folder)
        compileall.compile_dir(folder, quiet=1)
    _compiled[:] = [(path.relative_to(folder), path) for path in folder.rglob("*.py")]


def hand_to(scripts):
    if (scripts / "__pycache__").exists():
        return
    for name, original in _compiled:
        script = scripts / name
        if script.is_file() and script.read_bytes() == original.read_bytes():
            status = original.stat()
            os.utime(script, ns=(status.st_atime_ns, status.st_mtime_ns))
            (script.parent / "__pycache__").mkdir(exist_ok=True)
            shutil.copyfile(cache_from_source(original), Path(cache_from_source(script)))
