"""A view holds what one audience may see of a table."""
