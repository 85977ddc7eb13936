"""Packs the committed template for the wheel. The build runs it, so it needs only git."""

import json
import re
import tempfile
from pathlib import Path
from typing import IO, NamedTuple

from ccsetup.engine.system import git

TEMPLATE_PATHS = ("copier.yml", "jinja", "template")
CHANGELOG = "CHANGELOG.md"
PACK = "template.pack"
STAMP = "stamp.json"
_SECONDS = 600
# Fixed, so that the same files always make the same commit.
_AUTHORSHIP = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in {"NAME": "ccsetup", "EMAIL": "", "DATE": "1700000000 +0000"}.items()
}


class Stamp(NamedTuple):
    origin: str | None  # Where updates come from.
    refs: dict[str, str]
    shallow: str  # Git's list of the commits whose parents are missing.


def pack(root: Path, folder: Path) -> None:
    """Write the pack and its stamp into `folder`."""
    if (root / ".git").exists() and _git(root, "rev-list", "-1", "--ignore-missing", "HEAD"):
        _pack_head(root, folder, _origin(root))
        return
    with tempfile.TemporaryDirectory() as scratch:
        repository = Path(scratch)
        paths = (*TEMPLATE_PATHS, CHANGELOG, ":!*.pyc", ":!*/__pycache__/*")
        _git(repository, "init", "--quiet", "--object-format=sha1")
        _git(root, f"--git-dir={scratch}/.git", f"--work-tree={root}", "add", "--force", *paths)
        commit = _git(repository, "commit-tree", "-m", "ccsetup", _git(repository, "write-tree"))
        _git(repository, "update-ref", "HEAD", commit)
        _pack_head(repository, folder, origin=None)


def without_credentials(url: str) -> str:
    return re.sub(r"^((?:git\+)?https?://)[^/]*@", r"\1", url)


def _origin(root: Path) -> str:
    """The remote if others can get this commit from it, else this checkout."""
    if _git(root, "for-each-ref", "--contains", "HEAD", "refs/remotes/origin"):
        url = _git(root, "config", "--default", "", "remote.origin.url")
        if re.match(r"(?!file:)[^/\\]{2,}:", url):
            return without_credentials(url)
    return root.resolve().as_uri()


def _pack_head(repository: Path, folder: Path, origin: str | None) -> None:
    tags = _git(repository, "tag", "--merged", "HEAD", "--format=%(refname) %(objectname)")
    refs = {"HEAD": _git(repository, "rev-parse", "HEAD")}
    for line in tags.splitlines():
        ref, name = line.split()
        refs[ref] = name
    shallow = repository / _git(repository, "rev-parse", "--git-path", "shallow")
    stamp = Stamp(origin, refs, shallow.read_text() if shallow.exists() else "")
    wanted = "".join(f"{name}\n" for name in refs.values()).encode()
    with open(folder / PACK, "wb") as file:
        _git(repository, "pack-objects", "--revs", "--stdout", "--quiet", stdin=wanted, output=file)
    (folder / STAMP).write_text(json.dumps(stamp._asdict()))


def _git(folder: Path, *arguments: str, stdin: bytes = b"", output: IO[bytes] | None = None) -> str:
    """Through the engine's wrapper, since the command line's needs more than a build has."""
    safe = ("-c", f"safe.directory={folder.resolve().as_posix()}")
    return git.run(
        str(folder),
        *safe,
        *arguments,
        stdin=stdin,
        seconds=_SECONDS,
        env=_AUTHORSHIP,
        output=output,
    )
