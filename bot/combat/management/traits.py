"""A player picks situational traits on a card, and may keep them picked."""

from bot.combat import sheet_lookup
from bot.combat.actions import KeepTraits, PickTraits
from bot.combat.context import ActionContext
from bot.combat.events import TraitsKept
from bot.combat.prompts import Question
from bot.refusal import Refusal, Unclear


def pick_traits(ctx: ActionContext, action: PickTraits) -> None:
    question = ctx.answering(Question)
    pc = ctx.table[question.who]
    if action.choose and not action.traits:
        raise Unclear(
            "Which trait applies?", "traits", sheet_lookup.choices(sheet_lookup.situational(pc))
        )
    kept = question.traits if action.choose else ()
    question.traits = tuple(dict.fromkeys(kept + sheet_lookup.traits(pc, action.traits)))
    # A new pick is for this card, until it is kept in its turn.
    pc.kept_traits = {use: t for use, t in pc.kept_traits.items() if use != question.keeps_traits}
    ctx.note("readies", pc, ", ".join(trait.name for trait in question.traits) or "no trait")


def keep_traits(ctx: ActionContext, action: KeepTraits) -> None:
    question = ctx.answering(Question)
    pc, use = ctx.table[question.who], question.keeps_traits
    if not (use and question.traits):
        raise Refusal("There is nothing to keep. Pick the traits first.")
    pc.kept_traits = pc.kept_traits | {use: question.traits}
    ctx.emit(TraitsKept(pc.who, tuple(trait.name for trait in question.traits), use))
