"""Helpers of the lint hook."""
