"""What a replay found. The names of these records' fields are the keys of its JSON."""

from collections import Counter
from dataclasses import dataclass, field

DEPENDS = "depends"  # In place of an action, where the repository's state would decide.


@dataclass(frozen=True)
class Shortened:
    transcript: str
    command: str
    characters: int
    saved: int


@dataclass(frozen=True)
class Hidden:
    transcript: str
    command: str
    names: list[str]


@dataclass(frozen=True)
class Stopped:
    transcript: str
    command: str
    action: str
    reason: str


@dataclass(frozen=True)
class Masked:
    transcript: str
    source: str
    kinds: list[str]


@dataclass(frozen=True)
class Compaction:
    transcript: str
    time: str
    tokens: int
    warned: bool


@dataclass
class Squeeze:
    saved: int = 0
    hidden: int = 0
    outputs: int = 0
    shortened: int = 0
    bash_characters: int = 0
    share_of_bash: float = 0
    share_of_context: float = 0
    examples: list[Shortened] = field(default_factory=list)  # Those that save most.
    hidden_examples: list[Hidden] = field(default_factory=list)


@dataclass
class Guard:
    stopped: int = 0
    asked: int = 0  # Of those stopped. The rest are denied.
    # Those that the repository's state decides. Without undo they also count as stopped.
    depends_on_state: int = 0
    commands: int = 0
    examples: list[Stopped] = field(default_factory=list)


@dataclass
class Redact:
    masked: int = 0
    outputs: int = 0
    by_kind: dict[str, int] = field(default_factory=dict)
    examples: list[Masked] = field(default_factory=list)


@dataclass
class ContextWatch:
    compactions: int = 0
    warned: int = 0
    manual_compactions: int = 0
    reminders: int = 0
    examples: list[Compaction] = field(default_factory=list)  # The unwarned first.


@dataclass(frozen=True)
class Fired:
    transcript: str
    rule: str
    subject: str  # The command, file or prompt.


@dataclass
class RuleCount:
    id: str
    action: str
    fired: int = 0
    too_slow: bool = False  # A pattern ran away, so the rule was given up.
    examples: list[Fired] = field(default_factory=list)


@dataclass
class Policy:
    fired: int = 0
    rules: list[RuleCount] = field(default_factory=list)


@dataclass
class Findings:
    characters: int = 0
    unreadable_lines: int = 0
    has_undo: bool = False
    squeeze: Squeeze = field(default_factory=Squeeze)
    guard: Guard = field(default_factory=Guard)
    policy: Policy = field(default_factory=Policy)
    redact: Redact = field(default_factory=Redact)
    context_watch: ContextWatch = field(default_factory=ContextWatch)
    failures: Counter[tuple[str, str]] = field(default_factory=Counter)  # By hook and error.
