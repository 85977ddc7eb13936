"""How `--help` groups the commands, and the example that it gives for each."""

from argparse import PARSER, Action, RawDescriptionHelpFormatter

GROUPS = {
    "Everyday": ("new", "update", "status", "undo", "explain", "rule", "config"),
    "Choose hooks": ("list", "add", "remove", "create", "adopt"),
    "See that they work": ("test", "doctor", "logs", "replay", "report"),
    "Look after an install": ("diff", "accept", "restore", "sync", "uninstall", "completion"),
    "For an organisation": ("org", "fleet", "export"),
}
EXAMPLES = {
    "new": "new --hooks redact,guard,undo",
    "update": "update --dry-run",
    "status": "status --check",
    "undo": "undo 3f2a9c1e --dry-run",
    "explain": "explain 'git push --force'",
    "rule add": "rule add use-pnpm --command 'npm install' --action deny --message 'Use pnpm.'",
    "rule list": "rule list --json",
    "rule remove": "rule remove use-pnpm",
    "config list": "config list --json",
    "config get": "config get squeeze.limit",
    "config set": "config set guard.publish ask",
    "config unset": "config unset guard.publish",
    "list": "list --user",
    "add": "add protect policy",
    "remove": "remove squeeze",
    "create": "create no-pip --event PreToolUse",
    "adopt": "adopt --all --dry-run",
    "test": "test --live",
    "doctor": "doctor --fix --dry-run",
    "logs": "logs --hook guard",
    "replay": "replay --set guard.git-stash-drop=ask",
    "report": "report --user",
    "diff": "diff --user",
    "accept": "accept .claude/hooks/ccsetup/guard.py",
    "restore": "restore --dry-run",
    "sync": "sync --check",
    "uninstall": "uninstall --dry-run",
    "completion": "completion bash > ~/.local/share/bash-completion/completions/ccsetup",
    "org init": "org init standard --name Platform",
    "org release": "org release 1.1 --notes 'Stops deploys to production.'",
    "org upgrade": "org upgrade --dry-run",
    "fleet status": "fleet status ~/src --fetch --fail-on breaches",
    "fleet update": "fleet update ~/src --branch hooks --pr",
    "export plugin": "export plugin ../marketplace",
    "export managed": "export managed --marketplace acme/marketplace",
}
_NAME_WIDTH = 12


class WithoutCommands(RawDescriptionHelpFormatter):
    """Leaves out argparse's own list, since the description has them in groups."""

    def add_argument(self, action: Action) -> None:
        if action.nargs != PARSER:
            super().add_argument(action)


def grouped(summaries: dict[str, str]) -> str:
    sections = []
    for title, names in GROUPS.items():
        lines = [f"  {name:{_NAME_WIDTH}}{summaries[name]}" for name in names]
        sections.append("\n".join([f"{title}:", *lines]))
    return "\n\n".join(sections)


def examples(command: str) -> str:
    """For a command such as `rule`, those of its subcommands."""
    lines = [line for name, line in EXAMPLES.items() if f"{name} ".startswith(f"{command} ")]
    return "\n".join(["example:", *(f"  ccsetup {line}" for line in lines)])
