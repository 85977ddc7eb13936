"""Where Claude Code is to find the marketplace, from what a person typed."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ccsetup.base import files
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.export.marketplace import LISTING
from ccsetup.repo.target import PLUGIN

_GITHUB = re.compile(r"(?:gh:|github:)?(?P<repo>[A-Za-z0-9][\w-]*/[\w.-]+?)(?:\.git)?", re.ASCII)
_GIT_URL = re.compile(r"(https?|ssh)://[^\s/]+/\S+|file:///\S+|[\w.-]+@[\w.-]+:[^\s@]+")
# The user name of an ssh URL is no secret. That of an https URL is often a token.
_CREDENTIALS = re.compile(r"(?i)^https?://[^/]*@|^(\w+://)?[^/@:]*:[^/@]*@|://.*\?")
_GITLAB = "gl:"
_FORMS = "Give a git URL (https or ssh), OWNER/REPO on GitHub, or the folder of an export."


@dataclass(frozen=True)
class Address:
    source: dict[str, str]  # As `extraKnownMarketplaces` takes it.
    marketplace: str = ""  # Its name, where the marketplace is at hand.
    warning: str = ""


def address_of(typed: str, start: Path) -> Address:
    """A folder that exists goes before a repository on GitHub that is spelled alike."""
    folder = start / os.path.expanduser(typed)
    if typed and os.path.isdir(folder):
        return _of_folder(Path(os.path.abspath(folder)))
    if Path(typed).is_absolute():
        warning = f"{typed} is not a folder here. Each machine must have the export there."
        return Address({"source": "directory", "path": os.path.normpath(typed)}, warning=warning)
    location, _, ref = typed.removeprefix("git+").partition("#")
    source = _git_source(location)
    if ref:
        source["ref"] = ref
    return Address(source)


def _git_source(location: str) -> dict[str, str]:
    if _CREDENTIALS.search(location):
        raise UserError(
            "Every user can read managed settings, and the marketplace's URL holds credentials or "
            "a query. Leave that out, and give credentials to git through a credential helper."
        )
    if location.startswith(_GITLAB):
        location = f"https://gitlab.com/{location.removeprefix(_GITLAB)}"
    if shorthand := _GITHUB.fullmatch(location):
        return {"source": "github", "repo": shorthand["repo"]}
    if _GIT_URL.fullmatch(location):
        return {"source": "git", "url": location}
    raise UserError(f"--marketplace is neither a folder nor a git URL. {_FORMS}")


def _of_folder(folder: Path) -> Address:
    path = folder / LISTING
    match Document(files.read(path), path).get():
        case {"name": str(name), "plugins": [{"name": plugin}]} if plugin == PLUGIN:
            return Address({"source": "directory", "path": str(folder)}, name)
    raise UserError(f"{folder} holds no export. Run `ccsetup export plugin DIR` first.")
