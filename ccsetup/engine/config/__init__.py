"""What an install consists of: the catalog, the standard and the tuning."""
