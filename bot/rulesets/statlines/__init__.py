"""A game builds its stat line reader from this package."""
