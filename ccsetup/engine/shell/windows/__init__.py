"""Reads PowerShell and cmd command lines into the programs that Bash would run for them.

Their own deletions become `rm`, `find` and `mkfs`, so no rule has to know about either shell.
"""
