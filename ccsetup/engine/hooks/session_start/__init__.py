"""The two jobs of session-start."""
