"""Analysis works out odds, simulations and dice statistics. It changes no table."""
