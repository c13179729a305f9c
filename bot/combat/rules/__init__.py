"""Every game shares these rules of play. Each file holds one act or chapter."""
