"""This package gets the bot working in a server: its commands, membership and permissions."""
