"""The rules of play that every game shares, one chapter a file."""
