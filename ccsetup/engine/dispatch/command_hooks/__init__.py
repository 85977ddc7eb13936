"""Custom hooks in any language: commands that speak Claude Code's own protocol."""
