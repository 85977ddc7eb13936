"""Moves the handlers that people wrote from settings.json to `custom/`, and back."""
