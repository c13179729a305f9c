"""Characters and bestiaries: showing, building, importing and exporting them, and portraits."""
