"""Runs Copier's copy, on only those files that need it.

Copier renders each part of every path and starts git for every file, which takes seconds. Nearly
all of ours are copied as they are, so for those Copier is asked only what `_exclude` comes to.
"""

import tempfile
from pathlib import Path
from typing import Any

import yaml

from ccsetup.base import files
from ccsetup.base.files import File
from ccsetup.engine.system.gitignore import IgnorePatterns

_FOLDER = "template/"
_EXCLUDED = "ccsetup-excluded"
_JINJA_MARKS = ("{{", "{%", ".jinja")


def copy(tree: dict[str, File], choices: dict[str, Any]) -> dict[str, File]:
    """What `copier copy` makes of the template with these files."""
    plain = _plain_files(tree)
    for_copier = {name: file for name, file in tree.items() if name not in plain}
    for_copier[f"{_FOLDER}{_EXCLUDED}.jinja"] = _exclusions(tree["copier.yml"])
    made = _run_copier(for_copier, choices)
    excluded = IgnorePatterns(made.pop(_EXCLUDED).data.decode().splitlines())
    for name, file in plain.items():
        path = name.removeprefix(_FOLDER)
        if not excluded.matches(path):
            made.setdefault(path, file)
    return dict(sorted(made.items()))


def _plain_files(tree: dict[str, File]) -> dict[str, File]:
    """Those that are no templates, and that no template includes."""
    templates = {name for name in tree if not name.startswith(_FOLDER) or _is_templated(name)}
    sources = b"\n".join(tree[name].data for name in templates)
    return {
        name: file
        for name, file in tree.items()
        if name not in templates and name.encode(errors="replace") not in sources
    }


def _is_templated(name: str) -> bool:
    return any(mark in name for mark in _JINJA_MARKS)


def _exclusions(configuration: File) -> File:
    # This loader takes every value as text, and so passes over Copier's !include.
    patterns = yaml.load(configuration.data, yaml.BaseLoader).get("_exclude", [])
    return File("".join(f"{pattern}\n\n" for pattern in patterns).encode())


def _run_copier(tree: dict[str, File], choices: dict[str, Any]) -> dict[str, File]:
    from copier import Settings, run_copy

    # A person's own Copier defaults and trust have no say in a render that others share.
    no_settings = Settings()
    with tempfile.TemporaryDirectory() as scratch:
        template = Path(scratch).resolve() / "template"
        result = Path(scratch).resolve() / "result"
        files.write_folder(template, tree)
        run_copy(str(template), result, choices, settings=no_settings, defaults=True, quiet=True)
        return files.read_folder(result)
