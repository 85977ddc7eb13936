"""Files, processes and time limits. Nothing here knows of hooks."""
