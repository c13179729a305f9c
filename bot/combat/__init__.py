"""This package plays the game at one table, with no I/O. Call `resolver.resolve` to use it."""
