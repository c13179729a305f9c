"""The scene: one pure resolver for commands, buttons, timers and the simulator."""
