"""A scratch home with the working tree's template in it."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ccsetup.base.git import STAND_IN_AUTHOR
from ccsetup.repo.target import ENGINE
from ccsetup.templates import engine_zip
from ccsetup.templates.packing import TEMPLATE_PATHS

CHECKOUT = Path(__file__).resolve().parent.parent


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        home = Path(name).resolve()
        for variable in [
            each for each in os.environ if each.startswith(("XDG_", "CCSETUP_", "CLAUDE"))
        ]:
            del os.environ[variable]
        os.environ.update(STAND_IN_AUTHOR, HOME=str(home), CLAUDE_CONFIG_DIR=str(home / ".claude"))
        os.environ["PYTHONPATH"] = str(CHECKOUT)
        yield home


def run(folder: Path, *words: object, check: bool = True) -> str:
    """`ccsetup` and `copier` are those of this interpreter."""
    start = [sys.executable, "-m"] if words[0] in ("ccsetup", "copier") else []
    done = subprocess.run([*start, *map(str, words)], cwd=folder, capture_output=True, text=True)
    if check and done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout


def commit_all(folder: Path) -> None:
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Save"]):
        run(folder, "git", *step)


def make_template(folder: Path) -> Path:
    folder.mkdir()
    for name in TEMPLATE_PATHS:
        if (CHECKOUT / name).is_dir():
            shutil.copytree(
                CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(CHECKOUT / name, folder)
    (folder / "template" / ENGINE).write_bytes(engine_zip.build(engine_zip.sources(CHECKOUT)))
    commit_all(folder)
    return folder
