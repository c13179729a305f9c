"""These rules run a table: its fights, characters, enemies, GMs, timer and undo."""
