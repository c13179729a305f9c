"""This form gains, spends or hands over what a sheet counts."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot import limits
from bot.combat.actions import ChangeItem
from bot.refusal import Choice
from bot.render import text
from bot.render.card import ChoiceField, Field, Modal
from bot.request import RawRequest

_WAYS = [Choice("null", "Gain"), Choice("spend", "Spend"), Choice("give", "Hand over")]
# Discord's limit for the line under a field's label.
_HINT = 100


def form(request: ChangeItem, whose: str, held: Sequence[tuple[str, int]], *, loot: bool) -> Modal:
    """Return the form, filled in from `request`. `held` is each supply's name and count."""
    counts = ", ".join(f"{name} ×{count:,}" for name, count in held)
    hint = text.clip(counts, _HINT) or "Such as gold, arrows or Stress."
    name, amount = (text.clip(it, limits.NAME) for it in (request.name, request.amount))
    fields: list[Field | ChoiceField] = [
        Field("name", "Item", name, hint, limits.NAME, required=True),
        Field("amount", "Amount", amount, "Such as 5, or all.", limits.NAME, required=False),
    ]
    if not loot:
        fields.append(ChoiceField("way", "What happens", request.way or "null", _WAYS))
    rest = replace(request, name="", amount="", way=None)
    return Modal(RawRequest.of(rest).to_id(), text.clip(f"Items of {whose}", 45), fields)
