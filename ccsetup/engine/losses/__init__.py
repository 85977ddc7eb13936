"""What a command line would discard, by the state of the repository. It changes nothing.

guard decides by it and undo saves by it, so the two always mean the same work.
"""
