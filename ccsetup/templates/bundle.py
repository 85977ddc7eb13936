"""The template that this copy of ccsetup carries, so that `new` needs no network."""

import functools
import json
import tempfile
from importlib import metadata
from pathlib import Path
from types import ModuleType

from ccsetup.base import cache, git
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.dispatch.loader import load_script
from ccsetup.engine.system.git import algorithm_of
from ccsetup.repo.target import SCRIPTS
from ccsetup.templates import packing

_PACKAGE = Path(__file__).resolve().parent.parent


def catalog() -> Catalog:
    """Of the hooks that go with this program's engine, so nothing has to be unpacked for it."""
    return Catalog(json.loads((_scripts() / "catalog.json").read_bytes()))


@functools.cache
def script(module: str) -> ModuleType:
    """The script of one of those hooks."""
    return load_script(str(_scripts() / f"{module}.py"))


def _scripts() -> Path:
    in_wheel = _PACKAGE / "_scripts"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "template" / SCRIPTS


def unpack() -> tuple[Path, str]:
    """A repository that holds the template, and the URL that its updates come from."""
    if (_PACKAGE / "_bundle").is_dir():
        return _unpack(_PACKAGE / "_bundle")
    with tempfile.TemporaryDirectory() as scratch:  # Run from a checkout.
        packing.pack(_PACKAGE.parent, Path(scratch))
        return _unpack(Path(scratch))


def _unpack(folder: Path) -> tuple[Path, str]:
    stamp = packing.Stamp(**json.loads((folder / packing.STAMP).read_bytes()))
    origin = _installed_from() or stamp.origin
    repository = cache.place("bundled", origin)
    with cache.lock(repository):
        git.ensure_sound(repository, bare=True)
        if not _has_refs(repository, stamp.refs):
            _fill(repository, stamp, (folder / packing.PACK).read_bytes())
    return repository, origin or repository.as_uri()


def _has_refs(repository: Path, refs: dict[str, str]) -> bool:
    return git.ask(repository, "rev-parse", *refs) == "\n".join(refs.values())


def _fill(repository: Path, stamp: packing.Stamp, packed: bytes) -> None:
    algorithm = algorithm_of(stamp.refs["HEAD"])
    if git.run(repository, "rev-parse", "--show-object-format") != algorithm:
        git.start_anew(repository, bare=True, algorithm=algorithm)
    (repository / "shallow").unlink(missing_ok=True)
    if stamp.shallow:
        (repository / "shallow").write_bytes(stamp.shallow.encode())
    git.run(repository, "index-pack", "--stdin", stdin=packed)
    updates = "".join(f"update {ref} {name}\n" for ref, name in stamp.refs.items())
    git.run(repository, "update-ref", "--stdin", stdin=updates.encode())


def _installed_from() -> str | None:
    """pip and uv build a git URL in a clone of their own, and only they know the real one."""
    for distribution in metadata.distributions(name="ccsetup", path=[str(_PACKAGE.parent)]):
        record = json.loads(distribution.read_text("direct_url.json") or "{}")
        if "vcs_info" in record:
            return packing.without_credentials(record["url"])
    return None
