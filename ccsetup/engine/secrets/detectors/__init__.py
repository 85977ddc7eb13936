"""One module for each way of finding a secret. `finders` loads one only when a text hints at it."""
