"""Helpers of the redact hook."""
