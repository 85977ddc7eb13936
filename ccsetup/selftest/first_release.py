"""The first release installed no samples, so its hooks are tried on the part of ours it had."""

CASE_NAMES = {
    "squeeze": ("short output", "long output", "a file view", "a failed command"),
    "redact": ("plain output", "a secret", "writing a placeholder", "a failed command"),
    "guard": ("a safe command", "a destructive command"),
    "format-check": ("a formatted file", "a formatting fault"),
    "context-watch": ("a small context", "a full context"),
    "stop-check": ("Stop, flag absent", "Stop, flag false", "Stop, flag true", "unsaved work"),
    "handoff": (
        *("Stop, flag absent", "Stop, flag false", "Stop, flag true"),
        *("after compaction", "a new session"),
    ),
}
