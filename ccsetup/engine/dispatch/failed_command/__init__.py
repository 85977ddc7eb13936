"""Masks and shortens the output of a command that exits non-zero."""
