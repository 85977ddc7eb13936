"""What an export is made from: a repository's install, or an organisation's latest release."""

import json
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ccsetup.base import git
from ccsetup.base.files import File
from ccsetup.changes import staging
from ccsetup.changes.staging import Installed
from ccsetup.engine.system.errors import UserError
from ccsetup.export import own_files
from ccsetup.org.history import check_repository, has_changes
from ccsetup.org.standard import HOOKS, STANDARD
from ccsetup.repo.target import OUR_FOLDERS, SCRIPTS, Target
from ccsetup.templates.packing import TEMPLATE_PATHS
from ccsetup.templates.render import Rendering, render
from ccsetup.templates.source import Version, newest_tag

# A plugin is wired as the user level is. Its own command then replaces the one with this path.
_AS_USER_LEVEL = Target(Path("/plugin"), is_user=True)
_ORGANISATIONS_PATHS = (*TEMPLATE_PATHS, STANDARD, HOOKS)


@dataclass(frozen=True)
class Origin:
    rendering: Rendering  # The template's files and wiring, before any edit.
    files: dict[str, File]  # What goes into the plugin, by its name in a repository.
    warnings: list[str]
    release: str  # Its tag. A repository has none, as its edits and tuning change at any time.

    @property
    def standard(self) -> dict[str, Any]:
        """The entries of standard.json. The stock template has none."""
        installed = self.rendering.files[f"{SCRIPTS}installed.json"]
        return dict(json.loads(installed.data)["standard"])


def around(arguments: Namespace) -> Origin:
    target = Target.around(arguments)
    if (target.root / STANDARD).exists() and (target.root / "copier.yml").exists():
        return _of_organisation(target.root)
    if not target.is_set_up:
        raise UserError(
            f"There is nothing to export in {target.root}. Run this in an organisation's "
            f"template, or after {target.command('new')}."
        )
    return _of_repository(Installed.at(target))


def _of_repository(installed: Installed) -> Origin:
    choices = {**installed.answers.choices, "shell": "sh"}
    target = installed.target
    rendering = staging.wanted(_AS_USER_LEVEL, installed.version, choices, hooks_from=target)
    _check_can_be_plugin(rendering, target.command("update"))
    left_out = own_files.bound_to_project(target)
    warnings = [f"{name} is left out: it names a file of this project." for name in left_out]
    return Origin(rendering, own_files.read(installed, left_out), warnings, release="")


def _of_organisation(root: Path) -> Origin:
    check_repository(root)
    tag = newest_tag(root)
    commit = tag and git.commit_of(root, tag)
    if not tag or not commit:
        raise UserError(f"{root} has no release yet. Run `ccsetup org release 1.0`.")
    version = Version(str(root), root, commit)
    named = version.standard.required + version.standard.default
    hooks = [hook for hook in version.catalog.hooks if hook in named]
    user_dir = _AS_USER_LEVEL.root.as_posix()
    rendering = render(version, {"hooks": hooks, "shell": "sh", "user_dir": user_dir})
    _check_can_be_plugin(rendering, "`ccsetup org upgrade`, and release it")
    warnings = []
    if _differs_from(root, commit):
        warnings.append(
            f"The working tree differs from release {version.name}, which is what is exported. "
            "To include the changes, run `ccsetup org release VERSION`."
        )
    return Origin(
        rendering, _hook_files(rendering), warnings, release=tag.removeprefix("refs/tags/")
    )


def _check_can_be_plugin(rendering: Rendering, remedy: str) -> None:
    """Older scripts would start, but enforce nothing, and act twice beside a project's."""
    if rendering.version.catalog.format < 2:
        name = rendering.version.name
        raise UserError(f"The hooks of version {name} cannot run as a plugin. Run {remedy}.")


def _differs_from(root: Path, commit: str) -> bool:
    committed = git.run(root, "diff", "--name-only", commit, "HEAD", "--", *_ORGANISATIONS_PATHS)
    return bool(committed) or has_changes(root, _ORGANISATIONS_PATHS)


def _hook_files(rendering: Rendering) -> dict[str, File]:
    return {name: file for name, file in rendering.files.items() if name.startswith(OUR_FOLDERS)}
