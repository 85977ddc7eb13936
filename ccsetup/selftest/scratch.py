"""A throwaway copy of a target, so that a test touches neither the repository nor real state."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from ccsetup.agents.claude import host
from ccsetup.base import files, git
from ccsetup.engine.config.catalog import GENERAL
from ccsetup.engine.config.install import Install
from ccsetup.engine.config.tuning import PERSONAL_FILE, SHARED_FILE
from ccsetup.engine.config.wiring import Handler, handlers
from ccsetup.engine.dispatch.command_hooks import definition
from ccsetup.engine.system.git import environment
from ccsetup.engine.system.jsondoc import Document
from ccsetup.engine.system.shells import posix_shell
from ccsetup.repo import unused_files
from ccsetup.repo.target import Target
from ccsetup.selftest.cases import Call, Setup

_LARGEST_COPIED = 1_000_000
# The person's own git settings, such as signing, take no part in a sample's set-up.
_PLAIN_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", **git.STAND_IN_AUTHOR}


class Scratch:
    def __init__(
        self, folder: Path, target: Target, install: Install | None, with_others: bool
    ) -> None:
        self.home = folder / "home"
        self.state = folder / "state"
        self.project = folder / "a project"  # The space finds unquoted paths.
        self.subfolder = self.project / "subfolder"
        self.claude_dir = (self.home if target.is_user else self.project) / ".claude"
        self._install = install
        for made in (self.home / ".claude", self.subfolder, self.claude_dir):
            made.mkdir(parents=True, exist_ok=True)
        if not target.is_user and (with_others or (install and install.custom)):
            self._copy_repository(target.root)
        self._copy_hooks(target)
        self._remove_idle_files()
        self.handlers = self._copy_settings(target, with_others)
        self._start_repository()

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
            real, copy = target.claude_dir / "hooks", self.claude_dir / "hooks"
            shutil.copytree(real, copy, dirs_exist_ok=True, ignore=_dead_links)
        if self._install:
            # Its values are all written as personal tuning, which a lock would override.
            (self.claude_dir / SHARED_FILE).unlink(missing_ok=True)
            unlocked = {"hooks": self._install.chosen, "standard": {}}
            (self.claude_dir / "hooks/ccsetup/installed.json").write_text(json.dumps(unlocked))

    def _remove_idle_files(self) -> None:
        """The dispatcher would complain of them in the answer of a hook that is not at fault."""
        for folder in ("hooks/custom", "hooks/ccsetup/org"):
            for find in (unused_files.bad_descriptions, unused_files.unused):
                for file in list(find(self.claude_dir / folder)):
                    file.path.unlink()

    def _copy_settings(self, target: Target, with_others: bool) -> list[Handler]:
        """Only the hooks: no permission, helper or server of the real settings applies."""
        merged: dict[str, list[object]] = {}
        for name in ("settings.json", "settings.local.json"):
            path = target.claude_dir / name
            settings = Document(files.read(path), path).get()
            for handler in handlers(settings):
                is_command = isinstance(handler.fields.get("command"), str)
                is_wanted = name == "settings.json" if handler.is_ours else with_others
                if is_command and is_wanted:
                    fields = {**handler.fields, "command": self._moved(handler, target)}
                    group: dict[str, object] = {"hooks": [fields]}
                    if handler.matcher:  # For an empty one, Copilot CLI can refuse the file.
                        group["matcher"] = handler.matcher
                    merged.setdefault(handler.event, []).append(group)
        (self.claude_dir / "settings.json").write_text(json.dumps({"hooks": merged}))
        return list(handlers({"hooks": merged}))

    def _moved(self, handler: Handler, target: Target) -> str:
        """User-level wiring holds an absolute path."""
        command: str = handler.fields["command"]
        if not handler.is_ours:
            return command
        real = target.claude_dir.as_posix()
        for_sh = real.replace("'", "'\"'\"'")
        for_powershell = real.replace("'", "''")
        for spelling in (for_sh, for_powershell):
            command = command.replace(spelling, self.claude_dir.as_posix())
        return command

    def is_unmatched(self, hook: str, call: Call) -> bool:
        """Whether this is a command hook whose own matcher leaves the call's tool out."""
        if not (self._install and self._install.is_command(hook)):
            return False
        matcher = definition.read(self._install.custom[hook]).matcher
        return not host.matches(call.event, matcher, call.tool)

    @contextmanager
    def prepared(self, hook: str, setup: Setup) -> Iterator[None]:
        """The project as one trial needs it. Its files and commits do not reach the next."""
        self._turn_on(hook, setup.options)
        paths = [self.project / name for name in (*setup.committed, *setup.files)]
        before = {path: files.read(path) for path in paths}
        self._set_up(setup)
        yield
        for path, data in before.items():
            if data is None:
                path.unlink(missing_ok=True)
            else:
                path.write_bytes(data)
        if setup.committed or setup.git:
            # Moved away, since Windows does not delete git's read-only files.
            (self.project / ".git").rename(self.home / f"{uuid4()}.git")
            self._start_repository()

    def _turn_on(self, hook: str, options: Mapping[str, object]) -> None:
        """Only this hook runs, so that an answer is known to be its own."""
        values = self._install.tuning.values if self._install else {}
        present = Install(str(self.claude_dir)).tuning.values.keys() & values.keys()
        tuning = {name: {**values[name], "enabled": False} for name in present - {GENERAL}}
        if values.get(GENERAL):
            tuning[GENERAL] = {"personal-wiring": False}
        tuning[hook].update(options, enabled=True)
        (self.claude_dir / PERSONAL_FILE).write_text(json.dumps(tuning))

    def _set_up(self, setup: Setup) -> None:
        if setup.committed:
            self._write(setup.committed)
            self._git("add", "--all")
            self._git("commit", "--allow-empty", "--message", "Start")
        self._write(setup.files)
        for arguments in setup.git:
            self._git(*arguments)

    def _write(self, texts: Mapping[str, str]) -> None:
        contents = {name: files.File(text.encode()) for name, text in texts.items()}
        files.write_folder(self.project, contents)

    def _start_repository(self) -> None:
        self._git("init", "--quiet", "--initial-branch=main")

    def _git(self, *arguments: str) -> None:
        git.run(self.project, *arguments, env=_PLAIN_GIT)

    @property
    def environment(self) -> dict[str, str]:
        variables = environment().items()
        inherited = {name: text for name, text in variables if not name.startswith("CLAUDE")}
        return {
            **inherited,
            # Git Bash puts its own programs on PATH, and `sh` is one of them.
            "PATH": os.pathsep.join([*os.get_exec_path(), os.path.dirname(posix_shell() or "")]),
            "CLAUDE_PROJECT_DIR": str(self.project),
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "CCSETUP_STATE_DIR": str(self.state),
            "CCSETUP_DISABLE": "",
        }

    def take_failure(self) -> str | None:
        """The first failure that the hooks have logged since the last call."""
        records = []
        for log in self.state.rglob("*.jsonl"):
            records += [json.loads(line) for line in log.read_bytes().splitlines()]
            log.unlink()
        failures = (record["message"] for record in records if record["outcome"] == "failed")
        return next(failures, None)


def _dead_links(folder: str, names: list[str]) -> list[str]:
    """`copytree` has a flag for this, which takes a sound relative link for a dead one."""
    return [name for name in names if not os.path.exists(os.path.join(folder, name))]
