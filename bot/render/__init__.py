"""Views and events to cards and files. Nothing here sees a table, or changes anything."""
