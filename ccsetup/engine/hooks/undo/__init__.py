"""The helpers of the undo hook.

A snapshot is taken before a command (`snapshot`), and compared with what is there afterwards
(`comparison`). What was overwritten or removed becomes a save, which `restore` puts back. `calls`
ties each snapshot to its tool call.

`restore.pyz` holds this package, `losses` and `system`, and a restore imports nothing else.
"""

# In the session's store.
CALL_PREFIX = "undo-call-"
WAITING = "undo-waiting"  # While it is there, each command's shell calls `command_start`.
