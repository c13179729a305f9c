"""This layer answers requests: game actions go to the service, the rest to `routes.HANDLERS`."""
