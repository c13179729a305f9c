"""These rules use abilities and cast spells, at a person's word or by the bot's own choice."""
