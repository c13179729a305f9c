"""Answering requests: game actions go to the service, and the rest to `routes.HANDLERS`."""
