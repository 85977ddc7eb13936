"""Helpers of the handoff hook."""
