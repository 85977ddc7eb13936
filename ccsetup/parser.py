"""Every command and flag. It imports nothing of the commands, so that --help is quick."""

from argparse import (
    SUPPRESS,
    Action,
    ArgumentParser,
    ArgumentTypeError,
    RawDescriptionHelpFormatter,
)
from typing import Any, NoReturn

from ccsetup.help import WithoutCommands, examples, grouped
from ccsetup.ui.outcome import one_line

_FLAGS: dict[str, dict[str, Any]] = {
    "--dry-run": {"action": "store_true", "help": "print the diff and change nothing"},
    "--json": {"action": "store_true", "help": "print JSON"},
    "--force": {"action": "store_true", "help": "go on even though local edits are lost"},
    "--ref": {"help": "the template's version: a tag, branch or commit (default: the latest)"},
    "--template": {"metavar": "SOURCE", "help": "a template's git URL or path"},
    "--local": {"action": "store_true", "help": "for you alone, in a file that git ignores"},
    "--conflict": {
        "choices": ("mine", "theirs", "markers"),
        "help": "where an edit clashes: keep it, take the new version's, or write both",
    },
    "--offline": {"action": "store_true", "help": "do not look for a newer version"},
    "--manifest": {"metavar": "FILE", "help": "a TOML list of paths and git URLs"},
    "--yes": {"action": "store_true", "help": "ask nothing, and take the defaults"},
}
_RULE_FIELDS = (
    ("--event", "EVENT", "default: PreToolUse"),
    ("--tool", "NAME", "the tool, or `edit` for all that edit files"),
    ("--command", "REGEX", "matches the start of a command"),
    ("--path", "PATTERN", "the tool's file, as in .gitignore"),
    ("--added", "REGEX", "found in a line that an edit adds"),
    ("--input", "FIELD=REGEX", "found in a field of the tool's input"),
    ("--prompt", "REGEX", "found in the prompt"),
    ("--output", "REGEX", "found in the tool's output"),
    ("--branch", "REGEX", "found in the branch's name"),
    ("--changed", "PATTERN", "on Stop: a file that the turn changed"),
    ("--ran", "REGEX", "on Stop: a command that the turn ran"),
    ("--unless", "FIELD=VALUE", "a condition under which it does not act"),
    ("--action", "ACTION", "deny, ask, context or run"),
    ("--message", "TEXT", "what Claude is told"),
    ("--run", "COMMAND", "what the action `run` starts"),
    ("--cwd", "FOLDER", "where it starts"),
    ("--match", "EXAMPLE", "something that the rule must act on"),
    ("--pass", "EXAMPLE", "something that it must leave alone"),
)
_SHORT_FLAGS = {"--yes": ("-y",)}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(one_line(message))


class _Commands:
    def __init__(self, parser: ArgumentParser, required: bool = True) -> None:
        self._group = parser.add_subparsers(metavar="COMMAND", required=required, prog=parser.prog)
        self.summaries: dict[str, str] = {}

    def add(self, name: str, summary: str, run: str = "", flags: str = "") -> ArgumentParser:
        """`run` is module:function under `commands`."""
        parser = self._group.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        parser.epilog = examples(parser.prog.removeprefix("ccsetup "))
        self.summaries[name] = summary
        if run:
            parser.set_defaults(handler=run)
        _add_place(parser)
        for flag in flags.split():
            parser.add_argument(flag, *_SHORT_FLAGS.get(flag, ()), **_FLAGS[flag])
        return parser


class _ShowVersion(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib import metadata

        versions = (each.version for each in metadata.distributions(name="ccsetup"))
        print("ccsetup", next(versions, "source"))
        parser.exit()


def _add_place(parser: ArgumentParser) -> None:
    """These count before or after the command's name."""
    where: dict[str, Any] = {"dest": "directory", "metavar": "PATH", "default": SUPPRESS}
    parser.add_argument("-C", help="act as if started in PATH", **where)
    parser.add_argument("--user", action="store_true", default=SUPPRESS, help="act on ~/.claude")


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def build_parser() -> ArgumentParser:
    parser = _Parser(
        "ccsetup",
        epilog="Start with `ccsetup new`. `ccsetup COMMAND --help` has flags and an example.\n"
        "Exit 0: all is well. 1: findings or conflicts. 2: bad input. 3: our fault.",
        formatter_class=WithoutCommands,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show ccsetup's version")
    _add_place(parser)
    parser.set_defaults(directory=".", user=False)
    commands = _Commands(parser, required=False)
    _add_install_commands(commands)
    _add_config(_Commands(commands.add("config", "show and change options")))
    _add_rule(_Commands(commands.add("rule", "add, list and remove your team's rules")))
    _add_proof_commands(commands)
    _add_undo(commands)
    _add_org(_Commands(commands.add("org", "keep an organisation's own template")))
    _add_fleet(_Commands(commands.add("fleet", "see and update many repositories")))
    _add_export(_Commands(commands.add("export", "hand the hooks out as a plugin")))
    completion = commands.add("completion", "print tab completion for a shell", "completion:run")
    completion.add_argument("shell", choices=("bash", "zsh"))
    parser.description = (
        f"Set up, update and test Claude Code hooks.\n\n{grouped(commands.summaries)}"
    )
    return parser


def _add_install_commands(commands: _Commands) -> None:
    new = commands.add(
        "new",
        "choose hooks, and install them in a repository",
        "new:run",
        "--yes --template --ref --dry-run",
    )
    new.add_argument("path", nargs="?", metavar="PATH", help="default: this repository")
    new.add_argument("--hooks", metavar="A,B|all", help="the hooks to install")
    new.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="an option")
    new.add_argument("--shell", choices=("sh", "powershell"), help="what starts the hooks")

    flags = "--ref --template --conflict --dry-run --yes"
    commands.add("update", "take the template's fixes, and keep local edits", "update:run", flags)
    commands.add("list", "show the hooks, installed or not", "hooks:list_hooks", "--json")
    add = commands.add("add", "install more hooks", "hooks:add", "--dry-run --yes")
    remove = commands.add("remove", "remove hooks", "hooks:remove", "--force --dry-run --yes")
    for each in (add, remove):
        each.add_argument("hooks", nargs="+", metavar="HOOK")
    commands.add("uninstall", "remove ccsetup", "hooks:uninstall", "--force --dry-run --yes")

    status = commands.add(
        "status",
        "show the version, and check the install",
        "status:run",
        "--offline --template --json",
    )
    status.add_argument(
        "--check", action="store_true", help="exit 1 if the install differs from its template"
    )
    commands.add("diff", "show local edits to the scripts", "status:diff", "--json")
    accept = commands.add("accept", "record that local edits are meant", "accept:run", "--dry-run")
    accept.add_argument("files", nargs="*", metavar="FILE", help="default: every edited file")
    commands.add("restore", "put back missing files and wiring", "restore:run", "--force --dry-run")

    summary = "copy these hooks to ~/.claude, for all your projects"
    sync = commands.add("sync", summary, "sync:run", "--force --dry-run --json")
    sync.add_argument("--check", action="store_true", help="exit 1 if the two differ")
    summary = "bring the hooks that you already have under ccsetup"
    adopt = commands.add("adopt", summary, "adopt:run", "--dry-run --json")
    adopt.add_argument("names", nargs="*", metavar="NAME", help="default: list them, or ask")
    adopt.add_argument("--all", action="store_true", help="every one that can be adopted")
    create = commands.add("create", "start a hook of your own", "create:run", "--dry-run")
    create.add_argument("name", metavar="NAME")
    create.add_argument("--event", required=True, help="such as PreToolUse")
    create.add_argument(
        "--language", choices=("python", "sh"), default="python", help="python unless given"
    )


def _add_config(commands: _Commands) -> None:
    commands.add("list", "show every option", "config:list_options", "--json")
    get = commands.add("get", "print an option's value", "config:get", "--json")
    put = commands.add("set", "set an option", "config:put", "--local --dry-run")
    unset = commands.add("unset", "go back to the default", "config:unset", "--local --dry-run")
    for each in (get, put, unset):
        each.add_argument("key", metavar="KEY", help="hook.option")
    put.add_argument("value", metavar="VALUE", help="a list is given as JSON")


def _add_rule(commands: _Commands) -> None:
    add = commands.add(
        "add", "write a rule, and try it first", "rule:add", "--local --dry-run --yes"
    )
    add.add_argument("name", nargs="?", metavar="ID", help="the rule's name")
    add.add_argument("--id", help="another way to give ID")
    add.add_argument("--ready", metavar="NAME", help="a ready rule, such as package-manager")
    for flag, metavar, summary in _RULE_FIELDS:
        repeats = metavar in ("PATTERN", "EXAMPLE") or "=" in metavar
        add.add_argument(
            flag, metavar=metavar, help=summary, action="append" if repeats else "store"
        )
    add.add_argument(
        "--timeout", type=_positive, metavar="SECONDS", help="for the command in --run"
    )
    commands.add("list", "show each rule, and where it comes from", "rule:list_rules", "--json")
    commands.add("remove", "drop a rule", "rule:remove", "--local --dry-run").add_argument(
        "id", metavar="ID"
    )


def _add_proof_commands(commands: _Commands) -> None:
    explain = commands.add(
        "explain", "say what the hooks would do with a command", "explain:run", "--json"
    )
    explain.add_argument("command", nargs="?", metavar="COMMAND", help="default: the last stop")
    doctor = commands.add(
        "doctor", "find faults in anyone's hooks", "doctor:run", "--dry-run --json"
    )
    doctor.add_argument("--fix", action="store_true", help="make the safe repairs")

    test = commands.add("test", "run each hook on sample events", "test:run", "--json")
    test.add_argument("--all", action="store_true", help="also run handlers that are not ccsetup's")
    test.add_argument("--live", action="store_true", help="also run them in Claude Code, offline")
    test.add_argument("--claude", metavar="PATH", help="Claude Code's binary; implies --live")
    test.add_argument(
        "--copilot", metavar="PATH", help="also run them in this Copilot CLI, offline"
    )

    report = commands.add("report", "show what fills Claude's context", "report:run", "--json")
    summary = "show what the hooks would do to past conversations"
    replay = commands.add("replay", summary, "replay:run", "--json")
    replay.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="an option to try"
    )
    for each in (report, replay):
        places = "a file, or a folder to search (default: the project's)"
        each.add_argument("transcripts", nargs="*", metavar="TRANSCRIPT", help=places)

    logs = commands.add("logs", "show what the hooks did", "logs:run", "--json")
    logs.add_argument("--hook", help="only this hook")
    logs.add_argument("--failures", action="store_true", help="only failures")
    logs.add_argument("-n", "--lines", type=_positive, default=30, help="how many (default: 30)")
    logs.add_argument("-f", "--follow", action="store_true", help="keep printing new ones")


def _add_undo(commands: _Commands) -> None:
    summary = "bring back what a command of Claude's discarded"
    undo = commands.add("undo", summary, "undo:run", "--json")
    undo.add_argument("id", nargs="?", metavar="ID", help="default: the newest save")
    undo.add_argument("--list", action="store_true", help="show the saves")
    undo.add_argument("--dry-run", action="store_true", help="show the diff and change nothing")
    undo.add_argument(
        "--yes", "-y", action="store_true", help="also take later commits off a branch"
    )


def _add_org(commands: _Commands) -> None:
    flags = "--template --ref --dry-run"
    init = commands.add("init", "make the organisation's template", "org:init", flags)
    init.add_argument("folder", metavar="DIR")
    init.add_argument("--name", help="the organisation's name (default: the folder's)")
    release = commands.add(
        "release", "test the standard, then commit and tag it", "org:release", "--dry-run"
    )
    release.add_argument("number", metavar="VERSION")
    release.add_argument(
        "--notes", action="append", default=[], metavar="TEXT", help="an entry for the changelog"
    )
    commands.add("upgrade", "bring in a newer ccsetup", "org:upgrade", f"{flags} --conflict")


def _add_fleet(commands: _Commands) -> None:
    flags = "--manifest --template --json"
    status = commands.add(
        "status", "show which repositories follow the standard", "fleet:status", flags
    )
    status.add_argument(
        "--fetch", action="store_true", help="judge origin's default branch, not the checkout"
    )
    faults = "not-set-up, other-template, behind, edited, broken, breaches, findings"
    status.add_argument("--fail-on", metavar="A,B", help=f"exit 1 only for these, of: {faults}")
    flags = "--manifest --template --ref --dry-run --json"
    update = commands.add("update", "update every repository", "fleet:update", flags)
    update.add_argument("--set-up", action="store_true", help="install where there is nothing")
    update.add_argument("--branch", metavar="NAME", help="commit there, and leave checkouts alone")
    update.add_argument("--push", action="store_true", help="push that branch to origin")
    update.add_argument("--pr", action="store_true", help="push it, and open a pull request")
    repeated: dict[str, Any] = {"action": "append", "default": [], "metavar": "NAME"}
    update.add_argument("--label", help="for a new pull request; repeat it for more", **repeated)
    update.add_argument(
        "--reviewer", help="who is asked to review it; repeat it for more", **repeated
    )
    update.add_argument("--draft", action="store_true", help="open it as a draft")
    for each in (status, update):
        each.add_argument(
            "folders", nargs="*", metavar="DIR", help="folders to search for checkouts"
        )
        each.add_argument("--jobs", type=_positive, help="processes (default: one for each core)")


def _add_export(commands: _Commands) -> None:
    summary = "write a marketplace with the hooks as its one plugin"
    plugin = commands.add("plugin", summary, "export:plugin", "--dry-run")
    plugin.add_argument("folder", metavar="DIR")
    summary = "print the managed settings that switch that plugin on"
    managed = commands.add("managed", summary, "export:managed")
    managed.set_defaults(json=True)
    places = "a git URL, OWNER/REPO on GitHub, or a folder"
    managed.add_argument("--marketplace", required=True, metavar="SOURCE", help=places)
