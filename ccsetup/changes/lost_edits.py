"""Finds edited files that plain Copier deleted, unasked, in the last update."""

from dataclasses import dataclass

from yaml import YAMLError

from ccsetup.base import files, git
from ccsetup.changes.patches import patch_name
from ccsetup.changes.staging import Installed
from ccsetup.engine.system.errors import UserError
from ccsetup.repo import answers
from ccsetup.repo.target import OUR_FOLDERS


@dataclass(frozen=True)
class LostEdit:
    file: str
    commit: str  # One of the repository's, which still has the edited file.


def lost_edits(installed: Installed) -> list[LostEdit]:
    try:
        return _lost_edits(installed)
    except (UserError, YAMLError, ValueError, LookupError):  # There is no history to go by.
        return []


def _lost_edits(installed: Installed) -> list[LostEdit]:
    target = installed.target
    commit = _commit_before_update(installed)
    before = git.read_tree(target.root, commit, *OUR_FOLDERS, target.answers_path.name)
    version = answers.parse(before.pop(target.answers_path.name).data.decode())["_commit"]
    gone = [name for name in before if not target.path(name).exists()]
    gone = [name for name in gone if not target.path(patch_name(name)).exists()]
    old = installed.source.known(version) or installed.source.bundled(version)
    if not gone or not old:
        return []
    released = git.read_tree(old.repository, old.commit, "template")
    return [
        LostEdit(name, commit)
        for name in gone
        if (stock := released.get(f"template/{name}"))
        and files.plain(stock.data) != files.plain(before[name].data)
    ]


def _commit_before_update(installed: Installed) -> str:
    root, name = installed.target.root, installed.target.answers_path.name
    changes_version = ("-G^_commit:", "--no-textconv", "--no-ext-diff")
    committed = git.run(root, "cat-file", "blob", f"HEAD:./{name}")
    revision = "HEAD"
    if answers.parse(committed)["_commit"] == installed.answers.commit:
        revision = git.run(root, "log", "-1", "--format=%H^", *changes_version, "--", name)
    return git.run(root, "rev-parse", "--verify", "--short", revision)
