"""The parts of `redact` that only it needs."""
