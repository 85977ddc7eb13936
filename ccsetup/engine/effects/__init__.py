"""Which files a tool call would write, and which branches a push would change."""
