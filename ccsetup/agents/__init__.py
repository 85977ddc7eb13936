"""Facts about the coding agents, and drivers that run them against a scripted model."""
