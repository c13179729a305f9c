"""A channel and its threads are one campaign: they share GMs, settings, a party and its rewards."""
