"""The plugin's version. Claude Code wants a semantic one, and updates only when it changes."""

import hashlib
from collections.abc import Mapping

from packaging.version import Version as Number

from ccsetup.base import git
from ccsetup.base.files import File
from ccsetup.export.origin import Origin
from ccsetup.templates.source import Version, version_tags

_DIGITS = 12


def plugin_version(origin: Origin) -> str:
    version = origin.rendering.version
    number = _release_of(version)
    build = _rest_of(number) if number else [f"g{version.commit[:_DIGITS]}"]
    if not origin.release:
        build.append(_digest(origin.files))
    core = _core_of(number) if number else "0.0.0"
    return f"{core}+{'.'.join(build)}" if build else core


def _release_of(version: Version) -> Number | None:
    tags = git.run(version.repository, "tag", "--points-at", version.commit).split()
    numbers = [number for number, tag in version_tags(version.repository).items() if tag in tags]
    return max(numbers, default=None)


def _core_of(number: Number) -> str:
    core = f"{number.major}.{number.minor}.{number.micro}"
    stages = []
    if number.pre:
        stages += [number.pre[0], str(number.pre[1])]
    if number.dev is not None:
        stages += ["dev", str(number.dev)]
    return f"{core}-{'.'.join(stages)}" if stages else core


def _rest_of(number: Number) -> list[str]:
    """The parts of a release's number that a semantic version has no place for."""
    rest = [str(part) for part in number.release[3:]]
    if number.post is not None:
        rest.append(f"post{number.post}")
    if number.local:
        rest.append(number.local)
    return rest


def _digest(files: Mapping[str, File]) -> str:
    digest = hashlib.sha256()
    for name, file in sorted(files.items()):
        digest.update(ascii((name, file.executable, len(file.data))).encode() + file.data)
    return digest.hexdigest()[:_DIGITS]
