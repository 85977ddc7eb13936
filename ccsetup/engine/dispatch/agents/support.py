"""What each agent keeps a hook from doing. The notice, the docs and `ccsetup test` share this."""

from __future__ import annotations

from ccsetup.engine.config.install import Install, events_of

COPILOT = "Copilot CLI"
CURSOR = "Cursor"
VS_CODE = "VS Code"

_FIXED_OUTPUT = "a command's output cannot be replaced"
_ONLY_BEFORE_TOOLS = "only the calls before a tool are translated"
_IN_EDITORS = {
    "squeeze": _FIXED_OUTPUT,
    "redact": _FIXED_OUTPUT,
    "format-check": _ONLY_BEFORE_TOOLS,
    "lint": _ONLY_BEFORE_TOOLS,
    "session-start": _ONLY_BEFORE_TOOLS,
    "context-watch": _ONLY_BEFORE_TOOLS,
    "stop-check": _ONLY_BEFORE_TOOLS,
    "handoff": _ONLY_BEFORE_TOOLS,
}

# For each agent, the reason why a hook does not work there. Every other built-in hook works.
UNSUPPORTED = {
    COPILOT: {"handoff": "no event says that a session was cleared or compacted"},
    CURSOR: _IN_EDITORS,
    VS_CODE: _IN_EDITORS,
}

UNMASKED_BACKGROUND = (
    "ccsetup: when a background command ends, Copilot CLI may give its output to the model "
    "without running any hook. Secrets in it are then not masked."
)
UNKNOWN_AGENT = "ccsetup does not know this agent, so its hooks are not running here."


def notice(agent: str, install: Install) -> str:
    """Empty if all of the hooks that are on work."""
    unsupported = dict(UNSUPPORTED[agent])
    if agent != COPILOT:
        for hook, path in install.custom.items():
            if not events_of(path, ["PreToolUse"]):
                unsupported[hook] = _ONLY_BEFORE_TOOLS
    hooks_by_reason: dict[str, list[str]] = {}
    for hook, reason in unsupported.items():
        if install.is_on(hook):
            hooks_by_reason.setdefault(reason, []).append(hook)
    if not hooks_by_reason:
        return ""
    parts = [f"{', '.join(hooks)} ({reason})" for reason, hooks in hooks_by_reason.items()]
    return f"ccsetup: these hooks do not work in {agent}: {'; '.join(parts)}."
