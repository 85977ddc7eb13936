"""What a repository holds: its answers, settings, tuning and tools."""
