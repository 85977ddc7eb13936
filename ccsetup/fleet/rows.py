"""What became of each repository. The fields are the keys of `--json`."""

from dataclasses import asdict, dataclass, field
from typing import Literal

StatusState = Literal["ok", "needs attention", "not set up", "failed"]
UpdateState = Literal["updated", "would update", "current", "not set up", "conflict", "failed"]
_JSON_KEYS = {"old_version": "from", "new_version": "to"}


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


Row = StatusRow | UpdateRow


def is_trouble(row: Row) -> bool:
    return row.state in ("conflict", "failed")


def as_json(row: Row) -> dict[str, object]:
    return {_JSON_KEYS.get(name, name): value for name, value in asdict(row).items()}
