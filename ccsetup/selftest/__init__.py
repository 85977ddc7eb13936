"""What `ccsetup test` runs: the wired commands on sample payloads, and the real Claude Code."""
