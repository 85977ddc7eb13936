"""Names a shell command by the program that does its work."""

import re

from ccsetup.engine.shell.walk import programs

OTHER = "other"
_MOST_CHARACTERS_READ = 5000
_SUBCOMMAND = re.compile(r"[a-z][a-z:._-]{0,19}")
_PREPARATION = {"", "cd", "pushd", "export", "source", ".", "set", "for", "echo", "sleep"}
_WITH_SUBCOMMANDS = {
    *("npm", "pnpm", "yarn", "npx", "bun", "uv", "pip", "poetry", "cargo", "go", "dotnet"),
    *("git", "gh", "make", "just", "docker", "kubectl", "terraform"),
}


def command_name(command: str) -> str:
    """The program with its subcommand: `git diff`, `npm run build`, `pytest`."""
    found = programs(command[:_MOST_CHARACTERS_READ], "/")
    if not found:
        return OTHER
    working = (each for each in found if each.name not in _PREPARATION)
    program = next(working, found[-1])
    words = [program.text.partition(" ")[0]]
    runs_a_module = program.name.startswith("python") and "-m" in program.arguments
    if runs_a_module or program.name in _WITH_SUBCOMMANDS:
        words += _subcommand(program.arguments)
    return " ".join(words) or OTHER


def _subcommand(arguments: list[str]) -> list[str]:
    words = [word for word in arguments if _SUBCOMMAND.fullmatch(word)]
    if words[:1] == ["run"]:
        return words[:2]
    return words[:1]
