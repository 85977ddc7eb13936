"""Helpers of the guard hook."""
