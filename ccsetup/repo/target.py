"""The place that a command acts on: a repository, or the user's Claude Code folder."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from ccsetup.base import files, git
from ccsetup.engine.config.install import DESCRIPTION_SUFFIX, Install, custom_hooks, events_of
from ccsetup.engine.dispatch.command_hooks.definition import Definition, definitions
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.folders import user_claude_dir
from ccsetup.repo import answers

ANSWERS = ".copier-answers.yml"
SECOND_ANSWERS = ".copier-answers.ccsetup.yml"  # For when another template has the usual name.
SETTINGS = ".claude/settings.json"
SCRIPTS = ".claude/hooks/ccsetup/"
ENGINE = f"{SCRIPTS}engine.zip"
MODULE = ".claude/skills/ccsetup/"  # The hooks module of `redact`.
OUR_FOLDERS = (SCRIPTS, MODULE)
CUSTOM = ".claude/hooks/custom/"
ORG_HOOKS = f"{SCRIPTS}org/"
TUNING = ".claude/ccsetup.json"
ACCEPTED = ".claude/ccsetup-accepted.json"
SYNC_RECORD = ".claude/ccsetup-sync.json"
# The exported one. Not "ccsetup", which an install has for its hooks module.
PLUGIN = "ccsetup-hooks"
# What reading a missing or damaged install raises.
BROKEN_INSTALL = (OSError, ValueError, LookupError, TypeError, AttributeError)
_SIGNS_OF_ORG_TEMPLATE = ("standard.toml", "upstream.toml", "copier.yml")


@dataclass(frozen=True)
class Target:
    root: Path
    is_user: bool = False

    @staticmethod
    def user() -> "Target":
        return Target(Path(user_claude_dir()).absolute(), is_user=True)

    @staticmethod
    def around(arguments: Namespace) -> "Target":
        """The nearest folder that is set up, or else the repository's root."""
        if arguments.user:
            return Target.user()
        start = Path(arguments.directory).resolve()
        if not start.is_dir():
            raise UserError(f"{arguments.directory} is not a folder.")
        user = Target.user()
        for folder in (start, *start.parents):
            if folder == user.root.resolve() and user.is_set_up:
                return user
            if Target(folder).is_set_up or (folder / ".git").exists():
                return Target(folder)
        return Target(start)

    @property
    def claude_dir(self) -> Path:
        return self.root if self.is_user else self.root / ".claude"

    def path(self, name: str) -> Path:
        """Where a file of the template belongs."""
        if self.is_user:
            return self.root / name.removeprefix(".claude/")
        return self.root / name

    @property
    def answers_path(self) -> Path:
        usual = self.root / ANSWERS
        second = self.root / SECOND_ANSWERS
        is_taken = usual.exists() and not _is_ours(usual)
        return second if second.exists() or is_taken else usual

    @property
    def is_set_up(self) -> bool:
        return self.answers_path.exists()

    @property
    def is_org_template(self) -> bool:
        """One that is set up, to run hooks itself, counts as any other repository."""
        has_signs = all((self.root / name).is_file() for name in _SIGNS_OF_ORG_TEMPLATE)
        return has_signs and not self.is_user and not self.is_set_up

    def command(self, words: str) -> str:
        """How the person runs a command on this target."""
        flag = " --user" if self.is_user else ""
        return f"`ccsetup {words}{flag}`"

    def answers(self) -> answers.Answers:
        if self.is_org_template:
            raise UserError(
                f"{self.root} is an organisation's template, and this command is for a repository "
                "that uses one. Edit standard.toml, then run `ccsetup org release VERSION`."
            )
        if not self.is_set_up:
            raise UserError(f"ccsetup is not set up in {self.root}. {self._how_to_set_up()}")
        return answers.read(self.answers_path)

    def _how_to_set_up(self) -> str:
        """This may be a branch from before the install."""
        recent = ("--no-merged=HEAD", "--sort=-committerdate", "--count=20", "refs/heads")
        branches = git.ask(self.root, "for-each-ref", "--format=%(refname:short)", *recent) or ""
        for branch in [] if self.is_user else branches.split():
            if git.ask(self.root, "ls-tree", branch, "--", SCRIPTS):
                return f"The branch {branch} has the hooks. Switch to it, or merge it."
        return f"Run {self.command('new')}."

    def install(self) -> Install:
        """The hooks and options as the running hooks see them."""
        self.answers()
        try:
            install = Install(str(self.claude_dir))
            if not set(install.chosen) <= install.catalog.hooks.keys():
                raise ValueError("installed.json names a hook that is not in the catalog")
        except BROKEN_INSTALL as error:
            fix = self.command("restore --force")
            raise UserError(f"The installed hooks are broken ({error}). Run {fix}.") from None
        return install

    def custom_events(self, events: list[str]) -> list[str]:
        """Those of `events` that the repository's own Python hooks handle."""
        paths = custom_hooks(str(self.path(CUSTOM))).values()
        scripts = [path for path in paths if not path.endswith(DESCRIPTION_SUFFIX)]
        handled = {event for script in scripts for event in events_of(script, events)}
        return [event for event in events if event in handled]

    def command_hooks(self) -> list[Definition]:
        """The repository's own, but for those with a bad description."""
        return list(definitions(str(self.path(CUSTOM))).values())


def _is_ours(path: Path) -> bool:
    # Without NULs, so that a file saved as UTF-16 is still known, and gets its own message.
    data = (files.read(path) or b"").replace(b"\0", b"")
    return b"wiring_id:" in data or b"# Written by ccsetup" in data
