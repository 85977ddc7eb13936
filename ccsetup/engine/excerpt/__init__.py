"""Cuts a long log down to the lines that explain it."""
