"""A throwaway copy of a target, so that a test touches neither the repository nor real state."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ccsetup.base import files, git
from ccsetup.base.jsondoc import Document
from ccsetup.proof.cases import PROBE_OPTIONS
from ccsetup.repo.settings import Handler, handlers
from ccsetup.repo.target import Target
from runtime.install import Install
from runtime.tuning import PERSONAL_FILE, SHARED_FILE

_LARGEST_COPIED = 1_000_000


class Scratch:
    def __init__(
        self, folder: Path, target: Target, install: Install | None, with_others: bool
    ) -> None:
        self.home, self.state = folder / "home", folder / "state"
        self.project = folder / "a project"  # The space finds unquoted paths.
        self.claude_dir = (self.home if target.is_user else self.project) / ".claude"
        self._install = install
        for made in (self.home / ".claude", self.project / "subfolder", self.claude_dir):
            made.mkdir(parents=True, exist_ok=True)
        if not target.is_user and (with_others or (install and install.custom)):
            self._copy_repository(target.root)
        self._copy_hooks(target)
        self.handlers = self._copy_settings(target, with_others)
        git.run(self.project, "init", "--quiet")

    def _copy_repository(self, root: Path) -> None:
        """For hooks that read the project's files."""
        listed = git.ask(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        for name in (listed or "").split("\0"):
            path = root / name
            is_settings = name.startswith(".claude/settings.") or name == ".mcp.json"
            is_plain = path.is_file() and not path.is_symlink()
            if is_plain and path.stat().st_size <= _LARGEST_COPIED and not is_settings:
                (self.project / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, self.project / name)

    def _copy_hooks(self, target: Target) -> None:
        if (target.claude_dir / "hooks").is_dir():
            folders = (target.claude_dir / "hooks", self.claude_dir / "hooks")
            shutil.copytree(*folders, dirs_exist_ok=True, ignore_dangling_symlinks=True)
        if self._install:
            # Its values are all written as personal tuning, which a lock would override.
            (self.claude_dir / SHARED_FILE).unlink(missing_ok=True)
            unlocked = {"hooks": self._install.chosen, "standard": {}}
            (self.claude_dir / "hooks/ccsetup/installed.json").write_text(json.dumps(unlocked))

    def _copy_settings(self, target: Target, with_others: bool) -> list[Handler]:
        """Only the hooks: no permission, helper or server of the real settings applies."""
        merged: dict[str, Any] = {}
        for name in ("settings.json", "settings.local.json"):
            path = target.claude_dir / name
            settings = Document(files.read(path), path).get()
            for handler in handlers(settings):
                is_command = isinstance(handler.fields.get("command"), str)
                if is_command and (handler.is_ours or with_others):
                    fields = {**handler.fields, "command": self._moved(handler, target)}
                    group = {"matcher": handler.matcher, "hooks": [fields]}
                    merged.setdefault(handler.event, []).append(group)
        (self.claude_dir / "settings.json").write_text(json.dumps({"hooks": merged}))
        return list(handlers({"hooks": merged}))

    def _moved(self, handler: Handler, target: Target) -> str:
        """User-level wiring holds an absolute path."""
        command: str = handler.fields["command"]
        real = target.claude_dir.as_posix()
        spellings = (real.replace("'", "'\\''"), real.replace("'", "''"))
        for spelling in spellings if handler.is_ours else ():
            command = command.replace(spelling, self.claude_dir.as_posix())
        return command

    def turn_on(self, hooks: Iterable[str]) -> None:
        """Only these hooks run, so that an answer is known to be theirs."""
        values = self._install.tuning.values if self._install else {}
        tuning = {
            hook: {**options, **PROBE_OPTIONS.get(hook, {}), "enabled": hook in hooks}
            for hook, options in values.items()
        }
        (self.claude_dir / PERSONAL_FILE).write_text(json.dumps(tuning))

    @property
    def environment(self) -> dict[str, str]:
        inherited = {k: v for k, v in git.environment().items() if not k.startswith("CLAUDE")}
        return {
            **inherited,
            "CLAUDE_PROJECT_DIR": str(self.project),
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "CCSETUP_STATE_DIR": str(self.state),
            "CCSETUP_DISABLE": "",
        }

    def take_failures(self) -> list[str]:
        """What the hooks have logged as failed since the last call."""
        records = []
        for log in self.state.rglob("*.jsonl"):
            records += [json.loads(line) for line in log.read_bytes().splitlines()]
            log.unlink()
        return [record["message"] for record in records if record["outcome"] == "failed"]
