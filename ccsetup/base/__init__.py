"""What any part may need: errors, files, git, the cache, JSON and TOML documents."""
