"""The template that this copy of ccsetup carries, so that `new` needs no network."""

import json
import tempfile
from importlib import metadata
from pathlib import Path

from ccsetup.base import cache, git
from ccsetup.templates import packing

_PACKAGE = Path(__file__).resolve().parent.parent


def unpack() -> tuple[Path, str]:
    """A repository that holds the template, and the URL that its updates come from."""
    if (_PACKAGE / "_bundle").is_dir():
        return _unpack(_PACKAGE / "_bundle")
    with tempfile.TemporaryDirectory() as scratch:  # Run from a checkout.
        packing.pack(_PACKAGE.parent, Path(scratch))
        return _unpack(Path(scratch))


def _unpack(folder: Path) -> tuple[Path, str]:
    stamp = json.loads((folder / "stamp.json").read_bytes())
    origin = _installed_from() or stamp["origin"]
    repository = cache.place("bundled", origin)
    unpacked = repository / "stamp.json"
    with cache.lock(repository):
        if not unpacked.exists() or unpacked.read_text() != json.dumps(stamp):
            git.run(cache.root(), "init", "--quiet", "--bare", str(repository))
            (repository / "shallow").unlink(missing_ok=True)
            if stamp["shallow"]:
                (repository / "shallow").write_bytes(stamp["shallow"].encode())
            packed = (folder / "template.pack").read_bytes()
            git.run(repository, "index-pack", "--stdin", stdin=packed)
            updates = "".join(f"update {ref} {name}\n" for ref, name in stamp["refs"].items())
            git.run(repository, "update-ref", "--stdin", stdin=updates.encode())
            unpacked.write_text(json.dumps(stamp))
    return repository, origin or repository.as_uri()


def _installed_from() -> str | None:
    """pip and uv build a git URL in a clone of their own, and only they know the real one."""
    beside = metadata.distributions(name="ccsetup", path=[str(_PACKAGE.parent)])
    record = json.loads(next((each.read_text("direct_url.json") for each in beside), None) or "{}")
    return packing.without_credentials(record["url"]) if "vcs_info" in record else None
