"""What became of each repository. The fields are the keys of `--json`."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Literal, NamedTuple

StatusState = Literal["ok", "needs attention", "not set up", "other template", "failed"]
UpdateState = Literal["updated", "would update", "current", "not set up", "conflict", "failed"]
PullState = Literal["opened", "updated", "open", "closed", "merged"]
_JSON_KEYS = {"old_version": "from", "new_version": "to"}


class Proposal(NamedTuple):
    """A pushed branch, and the text of its pull request."""

    branch: str
    base: str
    commit: str
    title: str
    body: str


@dataclass(frozen=True)
class StatusRow:
    repository: str
    state: StatusState
    version: str | None = None
    behind: str | None = None
    edited: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    breaches: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    detail: str | None = None
    template: str | None = None
    ignored: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class UpdateRow:
    repository: str
    state: UpdateState
    old_version: str | None = None
    new_version: str | None = None
    files: list[str] = field(default_factory=list)
    kept_edits: list[str] = field(default_factory=list)
    pushed: bool = False
    diff: str | None = None
    detail: str | None = None
    set_up: bool = False
    pull_request: str | None = None
    pull_request_state: PullState | None = None
    proposal: Proposal | None = None  # On its way from a worker, and no key.


Row = StatusRow | UpdateRow
# What `--fail-on` chooses among.
FAULTS: dict[str, Callable[[StatusRow], object]] = {
    "not-set-up": lambda row: row.state == "not set up",
    "other-template": lambda row: row.state == "other template",
    "behind": lambda row: row.behind,
    "edited": lambda row: row.edited,
    "broken": lambda row: row.broken,
    "breaches": lambda row: row.breaches,
    "findings": lambda row: row.findings,
}


def is_trouble(row: Row) -> bool:
    return row.state in ("conflict", "failed")


def as_json(row: Row) -> dict[str, object]:
    values = asdict(row)
    values.pop("proposal", None)
    return {_JSON_KEYS.get(name, name): value for name, value in values.items()}
