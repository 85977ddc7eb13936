"""What conversations and the hooks' log hold."""
