"""Between Discord and the service: one route for commands, buttons and timers."""
