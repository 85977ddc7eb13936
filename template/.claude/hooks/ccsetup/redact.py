"""Masks secrets in tool output, and keeps the placeholders from being written to disk.

What counts as a secret is in `runtime/masking.py`, which the log and the other hooks also use.
If masking fails, the dispatcher withholds the output.
"""

from runtime.redaction import post_tool_use, pre_tool_use, session_start

__all__ = ["post_tool_use", "pre_tool_use", "session_start"]
