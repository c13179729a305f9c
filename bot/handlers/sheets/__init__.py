"""These handlers show, build, import and export characters, bestiaries and portraits."""
