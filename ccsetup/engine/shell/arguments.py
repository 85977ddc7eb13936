"""Reads a program's arguments as getopt does, so that every spelling of a flag is the same."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Arguments:
    def __init__(self, words: list[str], valued: str = "", stop_at_operand: bool = False) -> None:
        """`valued` lists the flags that take a value, such as "-u --user".

        With `stop_at_operand`, every word after the first operand is an operand too.
        """
        self._given: list[tuple[str, str]] = []  # Every flag, however often, with its value.
        self.operands: list[str] = []
        self.after_dashes: list[str] = []
        self._valued = valued.split()
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.after_dashes = list(rest)
                self.operands += self.after_dashes
            elif word.startswith("--"):
                self._read_long_flag(word, rest)
            elif word.startswith("-") and word != "-":
                self._read_short_flags(word, rest)
            else:
                self.operands.append(word)
                if stop_at_operand:
                    self.operands.extend(rest)
        self.flags = dict(self._given)

    def value(self, *names: str) -> str | None:
        """The value of any of these flags: empty if it has none, and None if it is not given."""
        for flag, value in self.flags.items():
            if flag in names or _abbreviates(flag, names):
                return value
        return None

    def values(self, *names: str) -> list[str]:
        """One for each time that any of these flags is given."""
        return [value for flag, value in self._given if flag in names or _abbreviates(flag, names)]

    def has(self, *names: str) -> bool:
        return self.value(*names) is not None

    def _read_long_flag(self, word: str, rest: Iterator[str]) -> None:
        """`--force`, `--user=root` or `--user root`."""
        flag, equals, value = word.partition("=")
        if flag in self._valued and not equals:
            value = next(rest, "")
        self._given.append((flag, value))

    def _read_short_flags(self, word: str, rest: Iterator[str]) -> None:
        """`-rf`, `-uroot` or `-u root`."""
        for at in range(1, len(word)):
            flag = f"-{word[at]}"
            if flag in self._valued:
                attached = word[at + 1 :]
                self._given.append((flag, attached or next(rest, "")))
                return
            self._given.append((flag, ""))


def _abbreviates(flag: str, names: tuple[str, ...]) -> bool:
    """A long flag may be cut short, as git and GNU allow."""
    is_long = len(flag) > len("-f")
    return is_long and any(name.startswith(flag) for name in names)
