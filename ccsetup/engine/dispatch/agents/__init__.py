"""Adapters for the other agents that load Claude Code's settings. No hook imports these."""
