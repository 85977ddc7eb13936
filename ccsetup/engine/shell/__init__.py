"""Reads a command line into the programs that a shell would start. It runs nothing."""
