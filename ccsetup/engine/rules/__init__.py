"""Tells which of a team's rules act on an event. The format is in `config/rule_format.py`."""
