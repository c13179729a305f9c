"""Using abilities and casting spells, by hand or by the bot's own choice."""
