"""Drives a real Claude Code binary against a scripted model on loopback."""
