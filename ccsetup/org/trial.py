"""Tries hooks in a sample repository, before they are released or an update is applied."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ccsetup.base import files, git
from ccsetup.base.files import File
from ccsetup.changes import staging
from ccsetup.engine.config.install import hook_name
from ccsetup.engine.system.errors import UserError
from ccsetup.org import draft
from ccsetup.org.standard import HOOKS
from ccsetup.repo.target import ORG_HOOKS, SCRIPTS, Target
from ccsetup.selftest.offline import Verdict
from ccsetup.selftest.suite import prove
from ccsetup.templates.render import Rendering
from ccsetup.templates.source import Version

# With a fixed date the same files make the same commit, whose render is then cached.
_DATES = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "1700000000 +0000")
_USER_LEVEL = "CLAUDE_CONFIG_DIR"


def try_template(template: dict[str, File]) -> list[Verdict]:
    with _sample(template) as sample:
        return list(prove(sample))


def try_scripts(target: Target, new: Rendering, scripts: dict[str, bytes]) -> dict[str, str]:
    """Why each of these edited scripts fails. One that only answers in its own way passes."""
    hooks = new.choices["hooks"]
    failures = {}
    with _sample_of(new.version, hooks) as sample:
        beside = files.read_folder(target.path(SCRIPTS), SCRIPTS)  # An edit may import a helper.
        files.write_folder(sample.root, beside | new.files)
        for name, source in scripts.items():
            sample.path(name).write_bytes(source)
            hook = hook_name(Path(name).name)
            tried = [hook] if hook in sample.install().hooks else hooks[:1]  # Any tries a launcher.
            if crash := next((each for each in prove(sample, only=tried) if each.crashed), None):
                failures[name] = f"on the sample '{crash.case}', {crash.problem}"
            sample.path(name).write_bytes(new.files[name].data)
    return failures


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
    with tempfile.TemporaryDirectory() as folder:
        version = _committed(template, Path(folder).resolve())
        with _sample_of(version, list(version.catalog.hooks)) as sample:
            yield sample


@contextmanager
def _sample_of(version: Version, hooks: list[str]) -> Iterator[Target]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        sample = Target(scratch / "sample")
        rendering = staging.wanted(sample, version, {"hooks": hooks, "shell": "sh"})
        staging.stage(sample, None, rendering).apply()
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
