"""Renders a release before it is made, and tests the sample repository that comes out."""

import tempfile
from pathlib import Path

from ccsetup.base import files, git
from ccsetup.base.files import File
from ccsetup.changes import staging
from ccsetup.proof.offline import Verdict
from ccsetup.proof.suite import prove
from ccsetup.repo.target import Target
from ccsetup.templates.source import Version


def try_template(template: dict[str, File]) -> list[Verdict]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        folder = scratch / "template"
        sample = Target(scratch / "sample")
        files.write_folder(folder, template)
        git.run(folder, "init", "--quiet")
        git.run(folder, "add", "--force", ".")
        tree = git.run(folder, "write-tree")
        commit = git.run(folder, "commit-tree", "-m", "trial", tree, env=git.STAND_IN_AUTHOR)
        version = Version("this template", folder, commit)
        choices = {"hooks": list(version.catalog.hooks), "shell": "sh"}
        staging.stage(sample, None, staging.wanted(sample, version, choices)).apply()
        return list(prove(sample))
