"""The store keeps JSON that it does not look into, in SQLite or PostgreSQL, through SQLAlchemy."""
