"""Getting the bot working in a server: its commands, its membership and its permissions."""
