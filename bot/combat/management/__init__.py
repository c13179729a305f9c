"""Running a table: its fights, characters, enemies, GMs, timer and undo."""
