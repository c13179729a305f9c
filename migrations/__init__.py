"""The Alembic revisions, which `bot.store.database` applies at start-up."""
