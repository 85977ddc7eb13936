"""Gives a fresh install its bytecode and compiled patterns. Compiling is most of a first call."""

import compileall
import os
import shutil
import subprocess
import sys
from importlib.util import cache_from_source
from pathlib import Path

_PATTERNS = Path("runtime/__pycache__")
_COMPILE_EVERY_PATTERN = """
import gc, pkgutil
from runtime import fast

for module in pkgutil.walk_packages(["."]):
    if module.name.rpartition(".")[2] not in ("dispatch", "serve", "__main__"):
        __import__(module.name)
[each.compiled for each in gc.get_objects() if isinstance(each, fast.Regex)]
fast.finish()
"""
_scripts = []
_patterns = []


def compile_once(scripts, folder):
    """The caller holds a lock."""
    if not folder.exists():
        shutil.copytree(scripts, folder)
        compileall.compile_dir(folder, quiet=1)
        subprocess.run([sys.executable, "-c", _COMPILE_EVERY_PATTERN], cwd=folder, check=True)
    _scripts[:] = [(path.relative_to(folder), path) for path in folder.rglob("*.py")]
    _patterns[:] = (folder / _PATTERNS).glob("re-*")


def hand_to(scripts):
    if (scripts / "__pycache__").exists():
        return
    for name, original in _scripts:
        script = scripts / name
        if script.is_file() and script.read_bytes() == original.read_bytes():
            status = original.stat()
            os.utime(script, ns=(status.st_atime_ns, status.st_mtime_ns))
            (script.parent / "__pycache__").mkdir(exist_ok=True)
            shutil.copyfile(cache_from_source(original), cache_from_source(script))
    if (scripts / _PATTERNS).exists():
        for path in _patterns:
            shutil.copy(path, scripts / _PATTERNS)
