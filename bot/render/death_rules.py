"""These are the private cards of /cup rule."""

import zlib

import msgspec

from bot.queries import DeleteCupRule
from bot.render import text
from bot.render.card import Card, Tone, button, small
from bot.render.story import bare_cup
from bot.render.text import escape, percent
from bot.rulesets.death import NamedRule
from bot.rulesets.death.outcomes import OutcomeTable


def token(rule: NamedRule) -> int:
    """Return what a button knows a rule by. It changes when the rule does."""
    return zlib.crc32(msgspec.json.encode(rule))


def shown(rule: NamedRule, *, may_delete: bool) -> Card:
    delete = button("Delete", DeleteCupRule(rule=token(rule)), "danger")
    lines = [f"📖 **{escape(rule.name)}**", *_lines(rule)]
    return Card("\n".join(lines), Tone.CUP, [[delete]] if may_delete else ())


def saved(rule: NamedRule) -> Card:
    lines = [f"✅ **{escape(rule.name)} is saved for this server**", *_lines(rule)]
    return Card("\n".join([*lines, small("Give its name as the rule of /cup seal.")]), Tone.GOOD)


def deleted(rule: NamedRule) -> Card:
    """Say that a rule is gone, with the text that would save it again."""
    return Card(f"**{escape(rule.name)} is deleted.** It was:\n{escape(_written(rule))}")


def replacing(old: NamedRule) -> str:
    """Return the question to ask before a rule is replaced, as plain text."""
    return f"This replaces {old.name}, which is now: {text.clip(_written(old), 1_500)}"


def _written(rule: NamedRule) -> str:
    assert isinstance(rule.rule, OutcomeTable)
    return rule.rule.written()


def _lines(named: NamedRule) -> list[str]:
    rule = named.rule
    if not isinstance(rule, OutcomeTable):
        return [
            f"This is a series of sealed saves, and {percent(rule.chance_to_live())} survive it "
            "unaided. `/rules topic:5e` has the details."
        ]
    if rule.can_kill:
        return [*bare_cup.outcomes(rule), "An outcome with a ⚰️ digs a grave."]
    return [*bare_cup.outcomes(rule)]
