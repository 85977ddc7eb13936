"""Runs Copier's update in a throwaway repository, to carry edits over to a new version."""

import os
import tempfile
from pathlib import Path

from ccsetup.base import cache, files, git
from ccsetup.base.files import File
from ccsetup.repo import answers
from ccsetup.repo.target import ANSWERS
from ccsetup.templates.render import Rendering, copier_errors, no_settings

# Nobody's ignore file, line-end setting or signing key may take part.
_ISOLATED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", **git.STAND_IN_AUTHOR}


def carry_over(old: Rendering, new: Rendering, edited: dict[str, bytes]) -> dict[str, bytes]:
    """The `edited` files after the update, with conflict markers where Copier left them."""
    key = ([(each.version.commit, each.choices) for each in (old, new)], edited)
    return cache.remembered(key, lambda: _update(old, new, edited))


def _update(old: Rendering, new: Rendering, edited: dict[str, bytes]) -> dict[str, bytes]:
    from copier import run_update
    from plumbum import local

    with tempfile.TemporaryDirectory() as name, copier_errors(new.version):
        scratch = Path(name).resolve()
        env = {**_ISOLATED, "XDG_CONFIG_HOME": str(scratch)}
        template, stage = _two_versions(scratch / "template", old, new, env), scratch / "stage"
        recorded = answers.completed(old.answers, str(template), "1", {})
        mine = {path: File(data) for path, data in {**edited, ANSWERS: recorded}.items()}
        files.write_folder(stage, old.files | mine)
        for step in (["init"], ["add", "--force", "."], ["commit", "--message", "staged"]):
            git.run(stage, *step, env=env)
        with local.env(**env):
            for variable in set(git.REPOSITORY_VARIABLES) & set(local.env.keys()):
                del local.env[variable]
            options = {
                "defaults": True,
                "overwrite": True,
                "quiet": True,
                "settings": no_settings(),
            }
            run_update(stage, new.choices, vcs_ref="2", **options)
        return {path: (stage / path).read_bytes() for path in edited}


def _two_versions(folder: Path, old: Rendering, new: Rendering, env: dict[str, str]) -> Path:
    """A template of just these two versions, which may come from unrelated repositories."""
    git.run(folder.parent, "init", str(folder), env=env)
    stores = "".join(f"{each.version.repository.as_posix()}/objects\n" for each in (old, new))
    (folder / ".git/objects/info/alternates").write_bytes(os.fsencode(stores))
    for tag, each in (("1", old), ("2", new)):
        git.run(folder, "read-tree", each.version.commit, env=env)
        git.run(folder, "commit", "--allow-empty", "--message", tag, env=env)
        git.run(folder, "tag", tag, env=env)
    return folder
