"""The helpers of the undo hook."""
