"""Reads a program's arguments as getopt does, so that every spelling of a flag is the same."""

from __future__ import annotations


class Arguments:
    def __init__(self, words: list[str], valued: str = "", stop_at_operand: bool = False) -> None:
        """`valued` lists the flags that take a value, such as "-u --user"."""
        self.flags: dict[str, str] = {}
        self.operands: list[str] = []
        self.after_dashes: list[str] = []
        takes_value = valued.split()
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.after_dashes = list(rest)
                self.operands += self.after_dashes
            elif word.startswith("--"):
                flag, equals, value = word.partition("=")
                self.flags[flag] = next(rest, "") if flag in takes_value and not equals else value
            elif word.startswith("-") and word != "-":
                for end, letter in enumerate(word[1:], 2):
                    if f"-{letter}" in takes_value:
                        self.flags[f"-{letter}"] = word[end:] or next(rest, "")
                        break
                    self.flags[f"-{letter}"] = ""
            else:
                self.operands += [word, *rest] if stop_at_operand else [word]

    def value(self, *names: str) -> str | None:
        """The value of any of these flags. A long flag may be cut short, as git and GNU allow."""
        for flag, value in self.flags.items():
            if flag in names or (len(flag) > 2 and any(name.startswith(flag) for name in names)):
                return value
        return None

    def has(self, *names: str) -> bool:
        return self.value(*names) is not None
