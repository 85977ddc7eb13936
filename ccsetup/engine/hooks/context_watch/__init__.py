"""Helpers of the context-watch hook."""
