"""From answers to a plan: what is installed, what is wanted, and the way between."""
