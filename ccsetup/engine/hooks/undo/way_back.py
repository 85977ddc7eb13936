"""`restore.pyz`, which restores saves when ccsetup and the project's hooks are gone."""

from __future__ import annotations

import io
import os
import sys

from ccsetup.engine.hooks.undo.store import Store, store_of
from ccsetup.engine.system import fast, folders, state
from ccsetup.engine.system.executables import find_on_path
from ccsetup.engine.system.repository import first_line

SCRIPT = "restore.pyz"
_PACKAGES = ("system", "losses", "hooks/undo")
_MAIN = "from ccsetup.engine.hooks.undo.script import main\n\nraise SystemExit(main())\n"


def ensure_script(store: Store) -> None:
    """Its first line says which engine it was made from."""
    path = os.path.join(store.folder, SCRIPT)
    heading = f"# Restores what ccsetup's undo hook saved. Engine {fast.checksum(folders.ENGINE)}"
    if first_line(path) != heading:
        state.write(path, f"{heading}\n".encode() + _archive())


def _archive() -> bytes:
    import zipfile
    from pathlib import Path

    folders.mend_engine()  # No import would show that a source is damaged.
    sources = (
        zipfile.Path(folders.ENGINE) if os.path.isfile(folders.ENGINE) else Path(folders.ENGINE)
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("__main__.py", _MAIN)
        for package in ("ccsetup", "ccsetup/engine", "ccsetup/engine/hooks"):
            archive.writestr(f"{package}/__init__.py", "")
        for package in [f"ccsetup/engine/{name}" for name in _PACKAGES]:
            for module in (sources / package).iterdir():
                if module.name.endswith(".py"):
                    archive.writestr(f"{package}/{module.name}", module.read_bytes())
    return content.getvalue()


def restoring_command(identity: str, id: str, in_powershell: bool) -> str:
    from shlex import quote

    script = os.path.join(store_of(identity).folder, SCRIPT)
    if in_powershell:
        words = (word.replace("'", "''") for word in (sys.executable, script))
        return "& '{}' '{}' {}".format(*words, id)
    python = "python3" if os.name == "posix" and find_on_path("python3") else quote(sys.executable)
    home = os.path.join(os.path.expanduser("~"), "")
    is_at_home = os.name == "posix" and script.startswith(home)
    shown = f"~/{quote(script.removeprefix(home))}" if is_at_home else quote(script)
    return f"{python} {shown} {id}"
