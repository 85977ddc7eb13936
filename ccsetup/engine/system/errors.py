"""The error that a person can act on."""


class UserError(Exception):
    """Bad usage or input, with nothing changed. The message gives the cause and what to do."""
