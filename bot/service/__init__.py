"""The service loads a table, resolves an action on it, and commits the result."""
