"""SQLite or PostgreSQL, through SQLAlchemy. It stores JSON that it does not look into."""
