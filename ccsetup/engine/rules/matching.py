"""Holds rules against the facts of an event."""

from __future__ import annotations

from ccsetup.engine.config.rule_format import EDIT, event_of
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ccsetup.engine.config.rule_format import Rule
    from ccsetup.engine.rules.facts import Facts
    from ccsetup.engine.rules.files import File

PATTERN_SECONDS = 0.5
# The cheap ones first. `path` and `command` leave what they matched for `branch` and `unless`.
_ORDER = (
    "tool",
    "command",
    "input",
    "prompt",
    "output",
    "ran",
    "path",
    "changed",
    "added",
    "branch",
)


class Match:
    """A rule that acts, with what it matched."""

    def __init__(self, rule: Rule, facts: Facts) -> None:
        self.rule = rule
        self._facts = facts
        self._files: list[File] | None = None
        self._commands: list[int] = []  # Their positions on the line.

    @property
    def files(self) -> list[File]:
        if self._files is not None:
            return self._files
        return self._facts.changed if self._facts.event_name == "Stop" else self._facts.files()

    def acts(self) -> bool:
        """Raises TimeoutError for a pattern that runs away."""
        rule = self.rule
        for name in _ORDER:
            if name in rule and not self._holds(name, rule[name]):
                return False
        unless = rule.get("unless", {})
        return not unless or not all(
            self._excepts(name, unless[name]) for name in _ORDER if name in unless
        )

    def _holds(self, name: str, value: Any) -> bool:
        facts = self._facts
        if name == "tool":
            return any(map(fast.Regex(value).fullmatch, facts.tools + self._as_an_edit()))
        if name == "command":
            self._commands = _starting_with(value, facts.commands())
            return bool(self._commands)
        if name in ("path", "changed"):
            self._files = _named_by(value, self.files)
            return bool(self._files)
        if name == "input":
            return all(_is_found(pattern, facts.field(field)) for field, pattern in value.items())
        if name == "ran":
            return facts.has_run(value)
        texts: dict[str, Callable[[], list[str]]] = {
            "prompt": lambda: [facts.event.prompt],
            "output": lambda: [facts.output()],
            "added": facts.added,
            "branch": lambda: [facts.branch(*self._commands[:1])],
        }
        return _is_found(value, texts[name]())

    def _as_an_edit(self) -> list[str]:
        """A shell write counts as an edit for a rule that asks nothing of the edit's text."""
        fields = {*self.rule, *self.rule.get("unless", {})}
        is_by_path = "path" in self.rule and fields.isdisjoint(("added", "input"))
        return [EDIT] if self._facts.is_shell and is_by_path else []

    def _excepts(self, name: str, value: Any) -> bool:
        """One harmless command or file does not excuse another that the rule has matched."""
        if name == "command":
            excepted = set(_starting_with(value, self._facts.commands()))
            return bool(excepted - set(self._commands)) or (
                bool(excepted) and excepted == set(self._commands)
            )
        if name == "path":
            return 0 < len(_named_by(value, self.files)) == len(self.files)
        if name == "changed":
            return bool(_named_by(value, self._facts.changed))
        return self._holds(name, value)


def matches(rules: list[Rule], facts: Facts) -> tuple[list[Match], list[Rule]]:
    """Those that act, and those that were given up because a pattern ran away."""
    rules = [rule for rule in rules if event_of(rule) == facts.event_name]
    facts.path_lists = [
        fields["path"]
        for rule in rules
        for fields in (rule, rule.get("unless", {}))
        if "path" in fields
    ]
    acting: list[Match] = []
    too_slow = []
    for rule in rules:
        match = Match(rule, facts)
        try:
            if match.acts() and all(
                rule != each.rule for each in acting
            ):  # Two levels may have it.
                acting.append(match)
        except TimeoutError:
            too_slow.append(rule)
    return acting, too_slow


def too_slow_notice(rule: Rule) -> str:
    return (
        f"ccsetup: the rule {rule['id']} was skipped, because a pattern in it took over "
        f"{PATTERN_SECONDS} s. Look for a repeat inside a repeat, as in `(a+)+`."
    )


def starts_any(pattern: str, commands: list[str]) -> bool:
    return bool(_starting_with(pattern, commands))


def _starting_with(pattern: str, commands: list[str]) -> list[int]:
    match = fast.Regex(pattern).match
    if not commands:
        return []
    numbered = enumerate(commands)
    return fast.within(PATTERN_SECONDS, lambda: [at for at, text in numbered if match(text)])


def _is_found(pattern: str, texts: list[str]) -> bool:
    search = fast.Regex(pattern).search
    return bool(texts) and fast.within(PATTERN_SECONDS, lambda: any(map(search, texts)))


def _named_by(patterns: list[str], files: list[File]) -> list[File]:
    from ccsetup.engine.rules.files import named_by

    return named_by(patterns, files)
