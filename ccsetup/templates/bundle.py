"""The template that this copy of ccsetup carries, so that `new` needs no network."""

import json
import tempfile
from importlib import metadata
from pathlib import Path

import runtime
from ccsetup.base import cache, git
from ccsetup.templates import packing
from runtime.catalog import Catalog

_PACKAGE = Path(__file__).resolve().parent.parent


def catalog() -> Catalog:
    """Of the hooks that this program imports, so nothing has to be unpacked for it."""
    path = Path(runtime.__file__).parent.with_name("catalog.json")
    return Catalog(json.loads(path.read_bytes()))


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
