"""A bare cup covers a name from any game, with no sheet and no fight."""
