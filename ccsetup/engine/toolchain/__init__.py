"""What the hooks that run a repository's own formatters and linters have in common."""
