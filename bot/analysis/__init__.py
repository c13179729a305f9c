"""Questions about play that change nothing: odds, simulations and dice statistics."""
