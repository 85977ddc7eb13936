"""Teaches cspell the words of our wiring, in a file that it adds to any other configuration."""

import re

from ccsetup.base import files
from ccsetup.changes.plan import Plan
from ccsetup.engine.toolchain.detection import ANY_CONTENT, PRE_COMMIT_CONFIGS, has_sign
from ccsetup.repo import json_style

FILE = ".claude/.cspell.json"
_WORDS = {"words": ["ccsetup"]}
_ONLY_OURS = re.compile(rb'\{"words":\["ccsetup"(,"LASTEXITCODE")?\]\}')  # Format 2 wrote both.
_CONFIGURATIONS = dict.fromkeys(("cspell.*", ".cspell*", "cSpell.json"), ANY_CONTENT)
_SIGNS = _CONFIGURATIONS | dict.fromkeys(("package.json", *PRE_COMMIT_CONFIGS), "cspell")


def add(plan: Plan) -> None:
    path = plan.root / FILE
    if has_sign(str(plan.root), _SIGNS) and not has_sign(str(path.parent), _CONFIGURATIONS):
        plan.put(path, json_style.beside(path).dumps(_WORDS))


def remove(plan: Plan) -> None:
    """A file with other words is the user's."""
    path = plan.root / FILE
    if _ONLY_OURS.fullmatch(b"".join((files.read(path) or b"").split())):
        plan.put(path, None)
