"""What context-watch loads only when it has something to say."""
