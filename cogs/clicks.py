"""Buttons, selects and forms. Their ids hold their requests, so they outlive any restart."""

from typing import Any, cast

from discord.ext import commands

from bot import request as requests
from bot.delivery import wire
from bot.delivery.desk import Visit, answers
from bot.queries import Dismiss, Pick, Reopen
from bot.refusal import Refusal
from bot.render import dialogs
from bot.render.card import Card, Modal, plain
from cogs.common import Interaction, serve


class Clicks(commands.Cog):
    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        data = cast(dict[str, Any], interaction.data or {})

        async def read(visit: Visit) -> requests.Request:
            return wire.request(data)

        if requests.is_ours(data.get("custom_id", "")):
            await serve(interaction, read)


@answers(Pick)
async def pick(visit: Visit, request: Pick) -> Card | None:
    draft = await visit.draft(request.draft)
    if request.choice is None:
        return dialogs.picker(draft, request)
    if request.choice not in range(len(draft.choices)):
        raise Refusal("That isn't one of the choices. Run the command again.")
    picked = {draft.form.into: draft.choices[request.choice].value}
    await visit.resume(request.draft, draft.form.request(**picked))
    return None


@answers(Reopen)
async def reopen(visit: Visit, request: Reopen) -> Modal:
    return dialogs.sheet_form((await visit.draft(request.draft)).form.request(), "Try again")


@answers(Dismiss)
async def dismiss(visit: Visit, request: Dismiss) -> Card:
    return plain("Nothing was changed.")
