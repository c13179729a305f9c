"""Hosting runs the bot. It holds the command line, serving, the health check and the demo."""
