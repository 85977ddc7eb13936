import re
import shlex

import pytest

from ccsetup.help import EXAMPLES, GROUPS
from ccsetup.parser import build_parser
from support import Folder, needs
from support.terminal import Terminal


def test_every_command_is_in_one_group_and_the_everyday_ones_come_first(repo):
    known = re.findall(r"\w+", repo.run("nonsense", status=2).err.partition("choose from")[2])
    shown = repo.run("--help").out
    listed = re.findall(r"(?m)^  (\w+)  ", shown)
    assert sorted(listed) == sorted(known)
    assert tuple(listed[:7]) == GROUPS["Everyday"]
    assert max(map(len, shown.splitlines())) <= 80


def test_every_command_has_an_example_that_parses(repo):
    for name in (name for group in GROUPS.values() for name in group):
        shown = repo.run(name, "--help").out
        subcommands = re.findall(r"(?m)^    (\w+)", shown.partition("\n  COMMAND\n")[2])
        for command in [f"{name} {each}" for each in subcommands] or [name]:
            assert f"ccsetup {EXAMPLES[command]}" in repo.run(*command.split(), "--help").out
            build_parser().parse_args(shlex.split(EXAMPLES[command].partition(" > ")[0]))


@pytest.mark.parametrize(
    ("shell", "start"),
    [
        ("bash --norc", "source ./script"),
        pytest.param(
            "zsh -f", 'autoload compinit; compinit -u; eval "$(<script)"', marks=needs("zsh")
        ),
    ],
)
def test_tab_completes_commands_and_flags(home, shell, start):
    here = Folder(home)
    here.write("script", here.run("completion", shell.split()[0]).out)
    terminal = Terminal(shell.split(), home)
    terminal.at("", f"{start}; echo ready$?\r").at("ready0", "ccsetup fle\t")
    terminal.at("ccsetup fleet", "up\t").at("fleet update", "--revi\t")
    terminal.at("--reviewer", "\x15exit\r").finish()
