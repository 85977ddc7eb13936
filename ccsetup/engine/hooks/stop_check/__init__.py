"""Helpers of the stop-check hook."""
