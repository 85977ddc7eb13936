"""What every detector yields."""

Span = tuple[int, int, str]  # A secret's start, end and kind.
