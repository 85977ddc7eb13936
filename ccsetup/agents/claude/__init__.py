"""Facts about Claude Code, its payloads, and a way to drive it with a scripted model."""
