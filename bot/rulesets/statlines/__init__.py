"""What a game builds its stat line reader from."""
