"""Rules to start from, fitted to a repository by its files."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

from ccsetup.base import git
from ccsetup.repo import detection

Rule = dict[str, Any]

# For each lock file: its manager, and the commands of others that would go round it.
_NPM = "npm (install|i|ci|add|uninstall|update)( |$)"
_YARN = "yarn( (install|add|remove)( |$)|$)"
_PNPM = "pnpm (install|i|add|remove)( |$)"
_PIP = r"(python[\d.]* -m )?pip[\d.]* (install|uninstall)( |$)"
_MANAGERS = {
    "pnpm-lock.yaml": ("pnpm", f"{_NPM}|{_YARN}", "npm install"),
    "yarn.lock": ("yarn", f"{_NPM}|{_PNPM}", "npm install"),
    "bun.lock": ("bun", f"{_NPM}|{_YARN}|{_PNPM}", "npm install"),
    "package-lock.json": ("npm", f"{_YARN}|{_PNPM}", "yarn add left-pad"),
    "uv.lock": ("uv", _PIP, "pip install rich"),
    "poetry.lock": ("poetry", _PIP, "pip install rich"),
}
_GENERATED_NAMES = {"generated", "__generated__", "gen", "autogen"}
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
_NOTIFIERS = {
    "darwin": """osascript -e 'display notification "Claude is waiting for you"'""",
    "win32": "msg '*' 'Claude is waiting for you'",
}
_USUAL_NOTIFIER = "notify-send 'Claude Code' 'Claude is waiting for you'"


class Ready(NamedTuple):
    summary: str
    rules: list[Rule]
    is_personal: bool = False  # It depends on this machine.


def ready_rules(root: Path) -> dict[str, Ready]:
    """By name. One that finds nothing to apply to in this repository is left out."""
    offers = {
        "package-manager": Ready(
            "Use the package manager that the lock file names", _managers(root)
        ),
        "git-hooks": Ready("Never skip git hooks", [_keep_git_hooks()]),
        "generated": Ready("Do not edit generated folders", _generated(root)),
        "package-checks": Ready("Test each package that a turn changed", _package_checks(root)),
        "notify": Ready("Show a desktop notification when Claude waits", [_notify()], True),
    }
    return {name: offer for name, offer in offers.items() if offer.rules}


def _managers(root: Path) -> list[Rule]:
    present = [_MANAGERS[name] for name in _MANAGERS if (root / name).is_file()]
    first_for_each = {
        (others == _PIP): (name, others, example) for name, others, example in reversed(present)
    }
    return [
        {
            "id": f"use-{name}",
            "command": others,
            "action": "deny",
            "message": f"This repository uses {name}.",
            "examples": {"match": [example], "pass": [f"{name} add some-package"]},
        }
        for name, others, example in first_for_each.values()
    ]


def _keep_git_hooks() -> Rule:
    return {
        "id": "keep-git-hooks",
        "command": r"(?s)git (.* )?(commit|push|merge|rebase)( .*)? --no-verify( |$)"
        r"|git commit( -\w+)* -[aqsv]*n|git -c core\.hooksPath=",
        "action": "deny",
        "message": "Git hooks must run. Fix what they report.",
        "examples": {
            "match": ["git commit --no-verify -m Fix", "git commit -nm Fix"],
            "pass": ["git commit -m 'Explain head -n'", "git push -n"],
        },
    }


def _generated(root: Path) -> list[Rule]:
    names = (git.ask(root, "ls-files", "-z") or "").split("\0")
    folders = {
        each for name in names for each in Path(name).parents if each.name in _GENERATED_NAMES
    }
    if not folders:
        return []
    rule = {
        "id": "no-generated-edits",
        "tool": "edit",
        "path": sorted(f"/{folder.as_posix()}/" for folder in folders),
        "action": "deny",
        "message": "These files are generated. Change their source, and run the generator.",
    }
    return [rule]


def _package_checks(root: Path) -> list[Rule]:
    rules = []
    for folder in sorted(detection.workspaces(root)):
        is_package = any((folder / name).is_file() for name in _MANIFESTS)
        if is_package and (check := detection.test_command(folder, root)):
            name = folder.relative_to(root).as_posix()
            rule = {
                "id": f"test-{name.replace('/', '-')}",
                "event": "Stop",
                "changed": [f"/{name}/"],
                "action": "run",
                "run": check,
                "cwd": name,
                "timeout": 300,
                "message": f"The tests of {name} must pass.",
            }
            rules.append(rule)
    return rules


def _notify() -> Rule:
    command = _NOTIFIERS.get(sys.platform, _USUAL_NOTIFIER)
    return {"id": "notify-when-waiting", "event": "Notification", "action": "run", "run": command}
