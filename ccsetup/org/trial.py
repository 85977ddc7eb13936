"""A sample repository, rendered from a template that is not released yet."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ccsetup.base import files, git
from ccsetup.base.errors import UserError
from ccsetup.base.files import File
from ccsetup.changes import staging
from ccsetup.org import draft
from ccsetup.org.standard import HOOKS
from ccsetup.proof.offline import Verdict
from ccsetup.proof.suite import prove
from ccsetup.repo.target import ORG_HOOKS, Target
from ccsetup.templates.source import Version

# With a fixed date the same files make the same commit, whose render is then cached.
_DATES = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "1700000000 +0000")
_USER_LEVEL = "CLAUDE_CONFIG_DIR"


def try_template(template: dict[str, File]) -> list[Verdict]:
    with _sample(template) as sample:
        return list(prove(sample))


@contextmanager
def itself_or_sample(target: Target) -> Iterator[Target]:
    """For an organisation's template, a repository with every hook of its working tree."""
    if not target.is_org_template:
        yield target
        return
    with _sample(draft.template_after(draft.compiling(target.root))) as sample:
        try:
            yield sample
        except UserError as error:  # The copy will be gone, so name the file to edit.
            copies, sources = sample.path(ORG_HOOKS), target.root / HOOKS
            raise UserError(str(error).replace(str(copies), str(sources))) from None


@contextmanager
def _sample(template: dict[str, File]) -> Iterator[Target]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        sample = Target(scratch / "sample")
        version = _committed(template, scratch / "template")
        choices = {"hooks": list(version.catalog.hooks), "shell": "sh"}
        staging.stage(sample, None, staging.wanted(sample, version, choices)).apply()
        with _new_user(scratch / "user", trusting=sample):
            yield sample


def _committed(template: dict[str, File], folder: Path) -> Version:
    files.write_folder(folder, template)
    git.run(folder, "init", "--quiet")
    git.run(folder, "add", "--force", ".")
    tree = git.run(folder, "write-tree")
    commit = git.run(folder, "commit-tree", "-m", "trial", tree, env=git.STAND_IN_AUTHOR | _DATES)
    return Version("this template", folder, commit)


@contextmanager
def _new_user(folder: Path, trusting: Target) -> Iterator[None]:
    """What teams will get must not depend on the user level of whoever tries it."""
    projects = {trusting.root.as_posix(): {"hasTrustDialogAccepted": True}}
    files.write_folder(folder, {".claude.json": File(json.dumps({"projects": projects}).encode())})
    before = os.environ.get(_USER_LEVEL)
    os.environ[_USER_LEVEL] = str(folder)
    try:
        yield
    finally:
        if before is None:
            del os.environ[_USER_LEVEL]
        else:
            os.environ[_USER_LEVEL] = before
