"""The format of a save, its writing and its restoring.

A copy of this folder lies beside the saves, and must work when ccsetup and the project's hooks are
gone. So it needs only Python 3.9 and git, and imports nothing else of ours.
"""
