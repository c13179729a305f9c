"""One table at a time: load, resolve, commit."""
