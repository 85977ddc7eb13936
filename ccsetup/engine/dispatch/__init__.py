"""Reads an event, runs its hooks in order, and writes the one reply."""
