"""What any part may need: files, git, the cache, schemas and TOML documents."""
