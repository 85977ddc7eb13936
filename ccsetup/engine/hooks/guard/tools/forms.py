"""The entries of the tables: one form of a tool's command line, and the rule that it breaks."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ccsetup.engine.shell.program import Program

DATABASE = "database-wipe"
VOLUMES = "volume-remove"
CLOUD = "cloud-destroy"
PUBLISH = "publish"
MERGE = "pull-request-merge"
HARMLESS = ""  # An exception to the forms that follow it.

_ANY_WORDS = "..."
_SWITCHED_OFF = ("false", "none", "0")


class Form:
    """`words` are the subcommands, such as "migrate reset|fresh".

    `|` separates choices, `*` stands for any text at one end of a choice, and `...` for any number
    of words. Flags and their values may come between the words. It must have one of the flags in
    `needs` and none of those in `unless`, and `check` must hold.
    """

    def __init__(
        self,
        rule: str,
        words: str = "",
        *,
        needs: str = "",
        unless: str = "",
        check: Callable[[Program], bool] | None = None,
    ) -> None:
        self.rule = rule
        self.words = words
        self.needs = needs
        self.unless = unless
        self.check = check

    def fits(self, program: Program, flags: set[str]) -> bool:
        if self.needs and flags.isdisjoint(self.needs.split()):
            return False
        if not flags.isdisjoint(self.unless.split()):
            return False
        if not _begins_with(program.arguments, self.words.split()):
            return False
        return self.check is None or self.check(program)


def each(names: str, *forms: Form) -> dict[str, tuple[Form, ...]]:
    """Part of a table. The first form that fits decides."""
    return dict.fromkeys(names.split(), forms)


def flags_of(program: Program) -> set[str]:
    """The flags that are switched on. `-fv` counts as itself, and as `-f` and `-v`."""
    flags = set()
    for word in program.arguments:
        flag, _, value = word.partition("=")
        if not flag.startswith("-") or value.lower() in _SWITCHED_OFF:
            continue
        flags.add(flag)
        if not flag.startswith("--") and len(flag) <= len("-abc"):
            flags.update(f"-{letter}" for letter in flag[1:])
    return flags


def _begins_with(arguments: list[str], steps: list[str]) -> bool:
    """Which flags take a value is not known, so a word after a flag is read both ways."""
    reached = {0}
    follows_a_flag = False
    for word in arguments:
        if len(steps) in reached or not reached:
            break
        if word.startswith("-"):
            follows_a_flag = "=" not in word and word != "--"
            continue
        advanced = _advance(reached, steps, word)
        reached = advanced | reached if follows_a_flag else advanced
        follows_a_flag = False
    return len(steps) in reached


def _advance(reached: set[int], steps: list[str], word: str) -> set[int]:
    advanced = set()
    for at in reached:
        if steps[at] == _ANY_WORDS:
            advanced.add(at)
            at += 1
        if any(_is(word, choice) for choice in steps[at].split("|")):
            advanced.add(at + 1)
    return advanced


def _is(word: str, choice: str) -> bool:
    if choice.endswith("*"):
        return word.startswith(choice[:-1])
    if choice.startswith("*"):
        return word.endswith(choice[1:])
    return word == choice
