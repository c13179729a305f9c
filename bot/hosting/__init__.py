"""Running the bot: the command line, serving Discord, the health check and the demo."""
