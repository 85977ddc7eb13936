"""Where a template comes from, and what Copier makes of it."""
