"""One module for each command, or family of them. Each function returns an Outcome."""
