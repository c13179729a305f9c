"""The game at one table, with no I/O. `resolver.resolve` is the way in."""
