"""Real repositories, and the ways that people and Claude Code act on them."""

import contextlib
import io
import json
import os
import random
import re
import shutil
import string
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml
from filelock import FileLock

from ccsetup import cli
from ccsetup.agents.claude import host, payloads
from ccsetup.agents.claude.driver import Claude
from ccsetup.agents.claude.model import Use
from ccsetup.agents.copilot.driver import Copilot
from ccsetup.base import files
from ccsetup.engine.api import failures
from ccsetup.engine.config.install import is_wired
from ccsetup.engine.config.wiring import handlers
from ccsetup.engine.dispatch.levels import PROJECT
from ccsetup.engine.dispatch.main import respond
from ccsetup.engine.system import state
from ccsetup.engine.system.shells import posix_shell
from ccsetup.repo.target import ANSWERS, ENGINE, SCRIPTS, SETTINGS, TUNING, Target
from ccsetup.report.activity import Log
from ccsetup.templates import engine_zip
from ccsetup.templates.packing import CHANGELOG, TEMPLATE_PATHS
from ccsetup.templates.source import CATALOG

CHECKOUT = Path(__file__).resolve().parents[2]
_BUNDLED = Path(find_spec("claude_agent_sdk").origin).parent / "_bundled"
CLAUDE = _BUNDLED / ("claude.exe" if os.name == "nt" else "claude")
COPILOT_PACKAGES = CHECKOUT / ".tools/copilot/node_modules/@github"
HOOK_CATALOG = json.loads((CHECKOUT / CATALOG).read_bytes())
TOOLS = CHECKOUT / ".tools/bin"  # As .ci/install-tools fills it.
CCSETUP = (sys.executable, "-m", "ccsetup")
QUICK_COPIER = CHECKOUT / "tests/support/quick_copier.py"
# Now, since tests look for programs while they are collected.
os.environ["PATH"] = os.pathsep.join(
    [os.path.dirname(sys.executable), str(TOOLS), os.environ["PATH"]]
)

GUARD = f"{SCRIPTS}guard.py"
PERSONAL = ".claude/settings.local.json"
GUARDS_EVENTS = [
    "PostToolUse",
    "PreSkillShellCommand",
    "PreToolUse",
    "SessionStart",
    "UserPromptSubmit",
]
EDIT = "# A local edit.\n"
# Denied whatever the state, and harmless if it runs in a scratch repository.
DESTRUCTIVE = "git gc --prune=now"
USERS_HANDLER = {"type": "command", "command": "echo mine >/dev/null"}
USERS_SETTINGS = {
    "permissions": {"deny": ["Read(./.env)"]},
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [USERS_HANDLER]}]},
}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def copilot_binary():
    """Skips the test where it is not installed. A copy on PATH is never used."""
    binary = next(COPILOT_PACKAGES.glob("copilot-*/copilot*"), None)
    return binary or pytest.skip("Copilot CLI is not installed")


posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such thing")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def noise(length, alphabet=string.ascii_letters + string.digits, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def secret(seed=0):
    """Made at run time, so that no scanner finds one in the source."""
    return "ghp" + "_" + noise(36, seed=seed)


def untagged(text):
    """With each placeholder as its kind alone, since a tag is random."""
    return re.sub(r"(\[REDACTED:[a-z0-9-]+)-[0-9a-f]{8}\]", r"\1]", text)


def with_shared_cache(env):
    """Unpacking the engine takes a second, so the tests share one copy."""
    return {"CCSETUP_CACHE_DIR": os.environ["CCSETUP_CACHE_DIR"], **env}


def bash(command):
    return Use("Bash", {"command": command})


def without_ours(settings):
    """What a settings file holds that is the user's."""
    theirs = [(h.event, h.matcher, h.fields) for h in handlers(settings) if not h.is_ours]
    return {**settings, "hooks": theirs}


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def said(self):
        return self.out + self.err

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def specific(self):
        return self.json["hookSpecificOutput"]

    @property
    def context(self):
        return self.specific["additionalContext"] if self.out else None

    @property
    def stdout(self):
        """A Bash result as the hooks replaced it."""
        return self.specific["updatedToolOutput"]["stdout"]

    def expect(self, status):
        assert status in (None, self.status), self.said
        return self


class Folder:
    def __init__(self, root):
        self.root = Path(root)

    def __truediv__(self, name):
        return self.root / name

    def write(self, name, content):
        text = json.dumps(content, indent=2) + "\n" if isinstance(content, dict) else content
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return self / name

    def read(self, name):
        return (self / name).read_bytes().decode()

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new, 1))

    def change_engine(self, member, change, archive=ENGINE):
        """`change` takes the text of a file in ccsetup/engine, and gives the new one."""
        members = engine_zip.members_of((self / archive).read_bytes())
        name = f"ccsetup/engine/{member}"
        members[name] = change(members[name].decode()).encode()
        self.write(archive, engine_zip.build(members))
        return self

    def shared_files(self):
        """Without the personal wiring, which plain Copier leaves to the first session."""
        return {name: file for name, file in self.snapshot().items() if name != PERSONAL}

    def snapshot(self):
        found = files.read_folder(self.root)
        return {name: file for name, file in found.items() if ".git" not in name.split("/")}

    def spawn(self, *words, status=0, cwd=".", env=None, stdin=b"", **options):
        done = subprocess.run(
            list(map(str, words)),
            cwd=self / cwd,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            **options,
        )
        texts = (each.decode(errors="replace") for each in (done.stdout, done.stderr))
        return Done(done.returncode, *texts).expect(status)

    def git(self, *words):
        return self.spawn("git", *words).out.strip()

    def init(self):
        self.root.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")
        return self

    def commit(self, message="Save"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self

    def run(self, *words, status=0):
        """The command line, in this process: importing Copier is half of a command's time."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                code = cli.main(["-C", str(self.root), *map(str, words)])
            except SystemExit as stop:
                code = stop.code
        return Done(code, out.getvalue(), err.getvalue()).expect(status)

    def refuses(self, *words, status=2):
        """The message of a command that must change nothing."""
        before = self.snapshot()
        said = self.run(*words, status=status).said
        assert self.snapshot() == before
        return said


def release_untried(org, version, *words):
    """A release with only the quick part of its trial, which other tests cover."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ccsetup.commands.org.try_template", lambda _: [])
        return org.run("org", "release", version, *words)


class Template(Folder):
    installs = None  # For one that never changes, the folder of what `new` has made from it.

    @classmethod
    def from_checkout(cls, root, paths=(*TEMPLATE_PATHS, CHANGELOG)):
        made = cls(root).init()
        for name in paths:
            if (CHECKOUT / name).is_dir():
                ignored = shutil.ignore_patterns("__pycache__")
                shutil.copytree(CHECKOUT / name, made / name, ignore=ignored)
            else:
                shutil.copy(CHECKOUT / name, made / name)
        made.write(f"template/{ENGINE}", engine_zip.build(engine_zip.sources(CHECKOUT)))
        return made.commit("Start")

    def clone(self, root):
        self.git("clone", "--quiet", ".", root)
        return Template(root)

    def fix(self, script="guard.py", note="# A fix.\n"):
        """Commit a change to the start of a script."""
        name = f"template/{SCRIPTS}{script}"
        self.write(name, note + self.read(name))
        return self.commit(f"Fix {script}")

    def change_catalog(self, change):
        catalog = json.loads(self.read(CATALOG))
        change(catalog)
        self.write(CATALOG, catalog)
        return self.commit("Change the catalog")


class Repository(Folder):
    def __init__(self, root, template):
        super().__init__(root)
        self.template = template

    def new(self, hooks, *words, template=None):
        source = template or self.template
        command = ("new", "--hooks", hooks, "--template", source.root, *words)
        is_empty = self.root.is_dir() and os.listdir(self.root) == [".git"]
        if words or not is_empty or not getattr(source, "installs", None):
            self.run(*command)
            return self
        # Hundreds of tests start from a few installs, so each is made once and then copied.
        first = Folder(source.installs / f"with {hooks}")
        with FileLock(f"{first.root}.lock"):
            if not first.root.exists():
                first.init().run(*command)
        without_git = shutil.ignore_patterns(".git")
        shutil.copytree(first.root, self.root, ignore=without_git, dirs_exist_ok=True)
        for name in (".git/claude-hooks", ".git/info"):
            if (first / name).exists():
                shutil.copytree(first / name, self / name, dirs_exist_ok=True)
        return self

    def copier(self, *words, status=0):
        """Plain Copier, with no --trust."""
        env = {"PYTHONPATH": ""}
        return self.spawn(sys.executable, QUICK_COPIER, *words, "-l", status=status, env=env)

    @property
    def settings(self):
        return json.loads((self / SETTINGS).read_bytes())

    @property
    def answers(self):
        return yaml.safe_load(self.read(ANSWERS))

    @property
    def wired_events(self):
        return sorted(each.event for each in handlers(self.settings) if each.is_ours)

    @property
    def log(self):
        return Log(Target(self.root)).read()

    def tune(self, tuning):
        self.write(TUNING, tuning)
        return self

    def send(self, event, data, tool="", cwd=".", env=None, **options):
        """Start our handler for `event` as Claude Code does."""
        (command,) = (
            each.fields["command"]
            for each in handlers(self.settings)
            if each.is_ours and each.event == event
            if not tool or host.matches(event, each.matcher, tool)
        )
        env = {"CLAUDE_PROJECT_DIR": str(self.root), **(env or {})}
        return self.spawn(posix_shell(), "-c", command, cwd=cwd, env=env, stdin=data, **options)

    def fire(self, event, cwd=".", env=None, **fields):
        transcript = Path.home() / ".claude/projects/project/one.jsonl"
        usual = {"session_id": "one", "transcript_path": str(transcript), "cwd": str(self / cwd)}
        payload = {**usual, **payloads.complete(event, fields)}
        data = json.dumps(payload, ensure_ascii=False, default=str).encode()
        return self.send(event, data, payload.get("tool_name", ""), cwd, env)

    def before_bash(self, command, **more):
        return self.fire("PreToolUse", tool_input={"command": command}, **more)

    def after_bash(self, stdout, command="make", response=None, **more):
        response = {"stdout": stdout, **(response or {})}
        given = {"command": command}
        return self.fire("PostToolUse", tool_input=given, tool_response=response, **more)

    def claude(self, cwd=".", **env):
        return Claude(CLAUDE, Path.home(), self / cwd, with_shared_cache(env))

    def copilot(self, cwd=".", **env):
        return Copilot(copilot_binary(), Path.home(), self / cwd, with_shared_cache(env))


class InProcess(Repository):
    """For a hook's logic: the dispatcher runs in this process, on the install's scripts."""

    def send(self, event, data, tool="", cwd=".", env=None):
        assert is_wired(str(self / ".claude"), event, tool)
        failures.failed.clear()
        state.write_errors.clear()
        with pytest.MonkeyPatch.context() as patch:
            for name, text in {"CLAUDE_PROJECT_DIR": self.root, **(env or {})}.items():
                patch.setenv(name, str(text))
            patch.chdir(self / cwd)
            patch.setattr(sys, "argv", [str(self / SCRIPTS / "dispatch.py")])
            patch.setattr(sys, "path", list(sys.path))
            patch.setattr(sys, "dont_write_bytecode", True)
            reply = respond(data.decode(), str(self / ".claude"), PROJECT)
        return Done(0, f"{json.dumps(reply)}\n" if reply else "", "")
