"""The helpers and samples of each hook. None of these packages imports another."""
