"""Lists our folders in the configuration of checkers that read none inside them.

Each exclusion is one piece of text put into a file that is already there, so taking that text out
again gives back the file's bytes.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import yaml

from ccsetup.base import files
from ccsetup.changes import biome_exclusion, cspell_words
from ccsetup.changes.plan import Plan

_FOLDER = ".claude/hooks/ccsetup"
_PRE_COMMIT = ".pre-commit-config.yaml"
# Without a backslash, it reads the same in every kind of quotes.
_PATTERN = "[.]claude/(hooks|skills)/ccsetup/"
_PRE_COMMIT_LINE = f"exclude: ^{_PATTERN}"
_PRE_COMMIT_ITEM = f"|^{_PATTERN}"
# Hooks that our files fail, and that nothing inside our folders can turn away.
_ROOT_ONLY_HOOK = re.compile(
    r"""\bid: *["']?(add-trailing-comma|autoflake|autopep8|bandit|biome|black"""
    r"|docformatter|double-quote-string-fixer|eslint|flake8|isort|mypy|pretty-format-json"
    r"|pydocstyle|pylint|pyright|pyupgrade|reorder-python-imports|yapf)\b"
)


@dataclass(frozen=True)
class _Setting:
    """A tool's list of paths to leave alone, in an INI or TOML file."""

    files: tuple[str, ...]
    section: str  # A pattern for the name in its heading.
    key: str  # A pattern.
    opening: str  # A pattern for what comes before the first item of the value.
    item: str  # For a key that is there.
    line: str  # For one that is not.


_SETTINGS = (
    _Setting(
        files=("pyproject.toml",),
        section=r"tool\.black",
        key="force[-_]exclude",
        opening=r""" *("{3}|'{3}|"|')(?!["']|\s*\(\?[a-z])""",  # Flags must stay in front.
        item=f"/{_PATTERN}|",
        line=f'force-exclude = "/{_PATTERN}"',
    ),
    _Setting(
        files=("pyproject.toml",),
        section=r"tool\.isort",
        key="extend_skip",
        opening=r" *\[",
        item=f'"{_FOLDER}", ',
        line=f'extend_skip = ["{_FOLDER}"]',
    ),
    _Setting(
        files=(".isort.cfg", "setup.cfg", "tox.ini"),
        section="settings|isort|tool:isort",
        key="extend_skip",
        opening="",
        item=f" {_FOLDER},",
        line=f"extend_skip = {_FOLDER}",
    ),
    _Setting(
        files=(".flake8", "setup.cfg", "tox.ini"),
        section="flake8",
        key="extend[-_]exclude",
        opening="",
        item=f" {_FOLDER},",
        line=f"extend-exclude = {_FOLDER}",
    ),
)


def add(plan: Plan) -> None:
    _edit(plan, plan.root / _PRE_COMMIT, _with_pre_commit_exclusion)
    for setting in _SETTINGS:
        for name in setting.files:
            _edit(plan, plan.root / name, partial(_with_setting, setting))
    for path in biome_exclusion.configurations(plan.root):
        _edit(plan, path, partial(biome_exclusion.added, path))
    cspell_words.add(plan)


def remove(plan: Plan) -> None:
    _edit(plan, plan.root / _PRE_COMMIT, partial(_without, _PRE_COMMIT_LINE, _PRE_COMMIT_ITEM))
    for setting in _SETTINGS:
        for name in setting.files:
            _edit(plan, plan.root / name, partial(_without, setting.line, setting.item))
    for path in biome_exclusion.configurations(plan.root):
        _edit(plan, path, partial(biome_exclusion.removed, path))
    cspell_words.remove(plan)


def _edit(plan: Plan, path: Path, change: Callable[[str], str]) -> None:
    # A link may lead to a file that other repositories share.
    if not path.is_file() or path.is_symlink():
        return
    planned = plan.changes.get(path)
    data = planned.after.data if planned and planned.after else files.read(path) or b""
    text = change(data.decode(errors="surrogateescape"))
    plan.put(path, text.encode(errors="surrogateescape"))


def _without(line: str, item: str, text: str) -> str:
    text = re.sub(rf"\r?\n{re.escape(line)}(?=\r?\n|\Z)", "", text)
    # A line of ours that has since been added to is the user's.
    return re.sub(rf"({re.escape(line)})|{re.escape(item)}", r"\1", text)


def _with_setting(setting: _Setting, text: str) -> str:
    heading = rf"^\ufeff?\[(?:{setting.section})\][^\r\n]*"
    section = re.search(rf"({heading})(.*?)(?=^\[[\w\[]|\Z)", text, re.MULTILINE | re.DOTALL)
    if not section or "ccsetup" in section[2]:
        return text
    key = re.compile(rf"^[ \t]*{setting.key} *[=:]", re.MULTILINE).search(text, *section.span(2))
    if key:
        opening = re.compile(setting.opening).match(text, key.end())
        return _inserted(text, opening.end(), setting.item) if opening else text
    if re.match(r"\s*\n[ \t]+\w", section[2]):
        return text  # In INI, indented keys would become part of our value.
    return _with_line(text, section.end(1), setting.line)


def _with_pre_commit_exclusion(text: str) -> str:
    if "ccsetup/" in text or not _ROOT_ONLY_HOOK.search(text):
        return text
    try:
        changed = _with_top_level_exclude(text)
        excluded = re.search(yaml.safe_load(changed)["exclude"], f"{_FOLDER}/run")
    except (yaml.YAMLError, re.error, LookupError, TypeError, ValueError):
        return text  # Broken, or laid out in a way that one insertion cannot extend.
    return changed if excluded else text


def _with_top_level_exclude(text: str) -> str:
    root = yaml.compose(text, yaml.SafeLoader)
    for key, value in root.value if root else []:
        if key.value == "exclude":
            end = len(text[: value.end_mark.index].rstrip())
            if value.style in ("'", '"'):
                end -= 1
            return _inserted(text, end, _PRE_COMMIT_ITEM)
    return _with_line(text, len(text.rstrip("\r\n")), _PRE_COMMIT_LINE)


def _with_line(text: str, end_of_line: int, line: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    return _inserted(text, end_of_line, newline + line)


def _inserted(text: str, at: int, addition: str) -> str:
    return text[:at] + addition + text[at:]
