"""Plays transcripts through the hooks, to show what they would have done."""
