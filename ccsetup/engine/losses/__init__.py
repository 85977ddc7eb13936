"""Predicts what a command line would discard, from its words and the repository. Changes nothing.

guard decides by it. undo watches what really happens, and needs it only to widen a snapshot.
"""
