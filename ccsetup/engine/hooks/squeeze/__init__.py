"""The helpers of the `squeeze` hook."""
