"""What a check returns, and the settings file that it looks at."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ccsetup.engine.system.jsondoc import Document, Place

Scope = Literal["project", "local", "user"]
Severity = Literal["error", "warning"]  # It fails now, or it will somewhere else.

IDS = (
    "invalid-json",
    "byte-order-mark",
    "duplicate-key",
    "bad-shape",
    "unknown-event",
    "unknown-key",
    "bad-matcher",
    "bad-condition",
    "timeout-units",
    "relative-path",
    "unquoted-path",
    "machine-path",
    "windows-path",
    "missing-script",
    "not-executable",
    "untracked-script",
    "ignored-file",
    "git-refuses",
    "crlf-script",
    "interpreter",
    "unset-variable",
    "wrong-field",
    "invisible-output",
    "stop-unguarded",
    "auto-fix",
    "competing-rewriters",
    "duplicate-handler",
    "hooks-disabled",
    "not-loaded-here",
    "managed-settings",
    "old-claude-code",
    "copilot-ignores-file",
    "bad-description",
    "unused-file",
    "bad-rule",
)


class Edit(NamedTuple):
    """A safe repair of one value in a settings file."""

    place: Place
    change: Callable[[Any], Any]


@dataclass(frozen=True)
class Finding:
    id: str
    severity: Severity
    path: Path
    scope: Scope
    line: int
    message: str
    fix: str
    voids_file: bool = False  # Claude Code ignores the whole settings file because of it.
    # The safe repair, if there is one: a value to change, a script to chmod, or a BOM to drop.
    edit: Edit | None = None
    chmod: Path | None = None
    drops_bom: bool = False


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    scope: Scope
    document: Document
    value: dict[str, Any]

    def finding(
        self,
        id: str,
        severity: Severity,
        place: Place,
        message: str,
        fix: str,
        *,
        voids_file: bool = False,
        edit: Edit | None = None,
        chmod: Path | None = None,
    ) -> Finding:
        line = self.document.line(*place)
        return Finding(
            id, severity, self.path, self.scope, line, message, fix, voids_file, edit, chmod
        )
