"""Scaffold, update and prove Claude Code hooks."""
