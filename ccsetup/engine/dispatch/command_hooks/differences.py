"""Where a command hook would act otherwise behind the dispatcher than in `settings.json`."""

from __future__ import annotations

from ccsetup.engine.config.matcher import EVERYTHING
from ccsetup.engine.dispatch.command_hooks.condition import why_unread
from ccsetup.engine.dispatch.command_hooks.definition import Definition
from ccsetup.engine.system.fast import Regex

_ABOUT_SECRETS = Regex(r"(?i)secret|credential|leak|trufflehog|ggshield|redact")
# JavaScript reads these otherwise than Python does, or not at all.
_NOT_PORTABLE = Regex(r"\(\?[^:=!<]|\\[AZ]|\{,|[*+?}]\+")
_EDITS = ("Edit", "Write", "MultiEdit", "NotebookEdit")


def why_not(definition: Definition) -> str | None:
    """Why a handler is better left in `settings.json`."""
    sees_only_edits = all(name.strip() in _EDITS for name in definition.matcher.split("|"))
    gets_output = definition.event.startswith("PostTool") and not sees_only_edits
    if gets_output and _ABOUT_SECRETS.search(" ".join(definition.words)):
        return "it seems to look for secrets in tool output, which it would get masked"
    return definition.rules.differs or why_unmatched(definition)


def why_unmatched(definition: Definition) -> str | None:
    """Why the hook would run on other calls than in Claude Code, or on none."""
    matcher = definition.matcher
    is_portable = Regex(matcher).is_valid() and not _NOT_PORTABLE.search(matcher)
    if definition.rules.matched_field and matcher not in EVERYTHING and not is_portable:
        return "its matcher is not a regular expression that JavaScript and Python read alike"
    if not definition.condition:
        return None
    if not definition.rules.is_about_a_tool:
        return f'a handler with an "if" never runs on {definition.event}'
    return why_unread(definition.condition)
