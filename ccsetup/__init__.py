"""Scaffolds, updates and proves Claude Code hooks."""
