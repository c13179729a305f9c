"""The story puts events into words: the outcome first, and the working under it."""

from bot.render.story.folding import condense
from bot.render.story.narration import elsewhere, private_cards, summary, tell, write
from bot.render.story.passage import Passage, condition, roll_name

__all__ = [
    "Passage",
    "condense",
    "condition",
    "elsewhere",
    "private_cards",
    "roll_name",
    "summary",
    "tell",
    "write",
]
