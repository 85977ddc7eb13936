"""Starts the engine, from a copy of engine.zip that is unpacked in your private cache.

Python compiles this file on every call, so it holds only what must come before the engine.
"""

# Your formatter and linters leave this file alone, so that updates merge with your edits.
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"
# fmt: off

import gc
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
ARCHIVE = os.path.join(HERE, "engine.zip")
CACHES = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
COPIES = os.path.join(os.environ.get("CCSETUP_CACHE_DIR") or f"{CACHES}/ccsetup", "engines")


def known_copy() -> str:
    if not os.path.exists(ARCHIVE):
        return os.path.join(HERE, "engine")  # An exported plugin ships it unpacked.
    for name in os.listdir(COPIES) if os.path.isabs(COPIES) else []:
        copy = f"{COPIES}/{name}/{sys.implementation.cache_tag}"
        if os.path.exists(f"{copy}/index") and index(f"{copy}/index") == index(ARCHIVE):
            return checked(copy)
    raise FileNotFoundError


def index(path: str) -> bytes:
    """A zip file ends in the checksums of its members. Comparing them is quicker than hashing."""
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - 65536, 0))
        return file.read()


def checked(folder: str) -> str:
    """Refuses a folder that others can write to, or can replace from a folder above it."""
    path = real = os.path.realpath(folder)
    while os.name == "posix" and path != "/":
        status, user = os.stat(path), os.getuid()
        is_shared = status.st_mode & (0o002 if status.st_gid == user else 0o022)
        is_sticky = status.st_mode & 0o1000 and path != real  # As /tmp is.
        if status.st_uid not in (user, 0) or (is_shared and not is_sticky):
            raise PermissionError(path)
        path = os.path.dirname(path)
    return real


def use(engine: str) -> None:
    for name in [name for name in sys.modules if name.startswith("ccsetup")]:
        del sys.modules[name]
    sys.path.insert(0, engine)


gc.disable()  # The process ends long before a collection would pay.
try:
    use(known_copy())
    from ccsetup.engine.dispatch.main import main
except Exception:  # There is no copy yet, or it is damaged.
    use(ARCHIVE)
    from ccsetup.engine.system.engine_cache import copy_or_archive

    use(copy_or_archive(ARCHIVE, COPIES, checked))
    from ccsetup.engine.dispatch.main import main

main(sys.argv[1:])
