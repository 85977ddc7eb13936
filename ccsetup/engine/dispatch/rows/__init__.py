"""Masks the rows of a conversation for the hooks module."""
