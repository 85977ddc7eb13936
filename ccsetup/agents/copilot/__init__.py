"""GitHub Copilot CLI, which also loads our hooks: its driver and its scripted model."""
