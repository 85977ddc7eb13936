"""The hooks on a Windows Python. They need only pytest: Wine has no git, and so no Copier."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = ".claude/hooks/ccsetup"
SOURCE = Path(__file__).resolve().parents[2] / "template" / SCRIPTS

if os.name != "nt":
    collect_ignore_glob = ["test_*.py"]


class Project:
    def __init__(self, root, home):
        self.root = root
        self.state = home / "state"
        self.cache = root.parent / "cache"
        (home / "temp").mkdir(parents=True)
        inherited = ("SYSTEMROOT", "COMSPEC", "PATH", "PATHEXT")
        self.env = {name: os.environ[name] for name in inherited} | {
            "USERPROFILE": str(home),
            "TEMP": str(home / "temp"),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "CLAUDE_PROJECT_DIR": str(root),
            "CCSETUP_STATE_DIR": str(self.state),
            "CCSETUP_CACHE_DIR": str(self.cache),
            # Git Bash cannot work under Wine. Python takes `-c COMMAND` too, and cmd.exe does not.
            "CLAUDE_CODE_GIT_BASH_PATH": sys.executable,
        }
        self.transcript = home / "one.jsonl"

    @property
    def in_git_bash(self):
        return f"/{self.root.drive[0].lower()}{self.root.as_posix()[2:]}"

    def write(self, name, content):
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def install(self, *hooks, **tuning):
        self.write(f"{SCRIPTS}/installed.json", {"hooks": hooks, "standard": {}})
        tuning = {hook.replace("_", "-"): options for hook, options in tuning.items()}
        self.write(".claude/ccsetup.json", tuning)

    def python(self, *words, given=b""):
        command = [sys.executable, "-I", "-S", *map(str, words)]
        done = subprocess.run(
            command, input=given, capture_output=True, cwd=self.root, env=self.env, timeout=90
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout

    def fire(self, event, **fields):
        """The reply, with the part for this event merged into it."""
        payload = {
            "hook_event_name": event,
            "session_id": "one",
            "transcript_path": str(self.transcript),
            "cwd": str(self.root),
            **fields,
        }
        given = json.dumps(payload, ensure_ascii=False).encode()
        reply = json.loads(self.python(self.root / SCRIPTS / "dispatch.py", given=given) or "{}")
        return reply | reply.get("hookSpecificOutput", {})

    def before(self, command, tool="Bash"):
        return self.fire("PreToolUse", tool_name=tool, tool_input={"command": command})

    def after(self, stdout):
        response = {"stdout": stdout, "stderr": ""}
        given = {"command": "make"}
        return self.fire("PostToolUse", tool_name="Bash", tool_input=given, tool_response=response)


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    """One copy of the scripts, so that the engine is unpacked once."""
    folder = tmp_path_factory.mktemp("work") / "Café 日本"
    left_out = shutil.ignore_patterns("__pycache__", "run.ps1")  # As with sh wiring.
    shutil.copytree(SOURCE, folder / SCRIPTS, ignore=left_out)
    return folder


@pytest.fixture
def project(root, tmp_path):
    yield Project(root, tmp_path / "Zoë")
    for path in [*root.iterdir(), *root.glob(".claude/hooks/custom")]:
        if path.is_file():
            path.chmod(0o600)
            path.unlink()
        elif path.name != ".claude":
            shutil.rmtree(path)
