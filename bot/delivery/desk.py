"""The front desk: every interaction comes here, and leaves with an answer."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import discord
import msgspec

from bot import names
from bot.combat.actions import Action, Look
from bot.combat.characters import NoCharacter
from bot.combat.scene import Scene
from bot.combat.terms import Caller
from bot.combat.view import View, Viewer, view, viewer
from bot.delivery.publisher import Publisher, now
from bot.delivery.reply import Reply
from bot.queries import Pick
from bot.refusal import Refusal, Unclear, Unconfirmed
from bot.render import dialogs, story
from bot.render.card import Card, Modal, Tone, plain
from bot.render.dialogs import Draft
from bot.request import Form, Request
from bot.service.simulations import Simulations
from bot.service.tables import Call, Outcome, Tables
from bot.store.database import Unavailable
from bot.store.store import Place

log = logging.getLogger(__name__)

R = TypeVar("R", bound=Request)
Answer = Callable[["Visit", R], Awaitable[Card | Modal | None]]
Prepare = Callable[["Visit"], Awaitable[Request]]

# How many of one person's requests may be under way at once.
AT_ONCE = 5

_ANSWERS: dict[type[Request], Answer[Any]] = {}
_NOT_A_TABLE = (
    "Deathcup runs fights in a server's channels. Go to one that has the bot, and try /help there."
)
_UNAVAILABLE = (
    "I can't reach my database just now, so that was not saved. "
    "Check /combat status in a moment, and try again."
)
_BUG = "Something went wrong on my side. /combat status shows where things stand."


def answers(kind: type[R]) -> Callable[[Answer[R]], Answer[R]]:
    """Register what answers a query. Whatever it returns is shown privately."""

    def register(answer: Answer[R]) -> Answer[R]:
        _ANSWERS[kind] = answer
        return answer

    return register


def call_of(interaction: discord.Interaction) -> Call:
    if interaction.guild_id is None or interaction.channel_id is None:
        raise Refusal(_NOT_A_TABLE)
    name = names.one_line(interaction.user.display_name)
    caller = Caller(interaction.user.id, interaction.permissions.manage_channels, name)
    return Call(Place(interaction.guild_id, interaction.channel_id), caller, now(), interaction.id)


class Desk:
    def __init__(self, tables: Tables, publisher: Publisher) -> None:
        self.tables = tables
        self.publisher = publisher
        self.simulations = Simulations()
        self._under_way: Counter[int] = Counter()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._closing = False

    async def serve(self, interaction: discord.Interaction, request: Request | Prepare) -> None:
        reply, user, task = Reply(interaction), interaction.user.id, asyncio.current_task()
        assert task
        self._under_way[user] += 1
        self._tasks.add(task)
        try:
            if self._closing:
                raise Refusal("I am restarting, and nothing was changed. Try again in a moment.")
            if self._under_way[user] > AT_ONCE:
                raise Refusal("I am still on your earlier requests. Try again once they are done.")
            visit = Visit(self, interaction, reply, call_of(interaction))
            await visit.serve(request if isinstance(request, Request) else await request(visit))
        except Refusal as refusal:
            await reply.private(plain(str(refusal), Tone.HARM))
        except Unavailable as error:
            log.error("The database is unavailable: %s", error)
            await reply.private(plain(_UNAVAILABLE, Tone.HARM))
        except Exception:
            await reply.private(plain(_BUG, Tone.HARM))
            raise
        finally:
            reply.close()
            self._tasks.discard(task)
            self._under_way -= Counter([user])

    async def drain(self) -> None:
        self._closing = True
        while self._tasks:
            await asyncio.wait(self._tasks)
        await self.publisher.drain()


@dataclass
class Visit:
    """One interaction at the desk."""

    desk: Desk
    interaction: discord.Interaction
    reply: Reply
    call: Call

    async def look(self, *, roster: bool = False, bestiary: bool = False) -> Scene:
        return await self.desk.tables.look(self.call, roster=roster, bestiary=bestiary)

    async def view(self) -> tuple[View, Viewer]:
        """The table as the caller may see it. Only for a private answer."""
        table = (await self.look()).table
        audience = viewer(table, self.call.caller.user)
        return view(table, audience), audience

    async def serve(self, request: Request) -> None:
        try:
            if isinstance(request, Action):
                await self.publish(await self.desk.tables.act(self.call, request))
            else:
                await self._answer(request)
        except Refusal as refusal:
            await self.reply.private(await self._explain(request, refusal))
            if self.reply.clicked and "values" in (self.interaction.data or {}):
                # A client keeps showing a pick, and won't send it again, until its card is edited.
                await self.redraw(self.reply.clicked)

    async def _explain(self, request: Request, refusal: Refusal) -> Card:
        if isinstance(refusal, Unclear):
            return await self._picker(request, refusal)
        if self.interaction.type is discord.InteractionType.modal_submit:
            # What they typed into the form is not lost.
            return dialogs.refused_form(str(refusal), await self._keep(Draft(Form.of(request))))
        return plain(str(refusal), Tone.HARM)

    async def redraw(self, message: int | None = None) -> None:
        """Draw one card again; or the tracker, and whatever has gone missing."""
        await self.desk.publisher.channel(self.call.place).doubt(message)
        await self.publish(await self.desk.tables.act(self.call, Look()))

    async def _answer(self, request: Request) -> None:
        if request.gm_only:
            (await self.look()).require_gm()
        answer = await _ANSWERS[type(request)](self, request)
        if isinstance(answer, Modal):
            await self.reply.form(answer)
        elif answer:
            await self.reply.private(answer)

    async def publish(self, outcomes: list[Outcome]) -> None:
        publish, (first, *others) = self.desk.publisher.publish, outcomes
        if first.place == self.call.place and not others:
            return await publish(first, self.reply)
        # Together, so that each takes its place in its channel's order at once.
        if first.place == self.call.place:
            mine = publish(first, self.reply)
        else:
            asides = story.asides(first.entries, first.whispers, first.caller, first.view.people)
            others = outcomes
            mine = self.reply.private(
                next(iter(asides), Card(f"Done, in <#{first.place.channel}>."))
            )
        await asyncio.gather(mine, *map(publish, others))
        return None

    async def _picker(self, request: Request, unclear: Unclear) -> Card:
        form = Form.of(request, unclear.field)
        if isinstance(unclear, Unconfirmed):
            form.fields |= unclear.pinned
        draft = Draft(
            form,
            str(unclear),
            unclear.choices,
            confirms=isinstance(unclear, Unconfirmed),
            offers_own_character=isinstance(unclear, NoCharacter),
        )
        return dialogs.picker(draft, Pick(draft=await self._keep(draft)))

    async def _keep(self, draft: Draft) -> int:
        call, id_ = self.call, self.interaction.id
        kept = msgspec.json.encode(msgspec.structs.replace(draft, for_gm=(await self.look()).is_gm))
        await self.desk.tables.store.save_draft(
            id_, call.place.channel, call.caller.user, call.now, kept
        )
        return id_

    async def draft(self, id_: int) -> Draft:
        kept = await self.desk.tables.store.draft(id_, self.call.caller.user)
        if kept is None:
            raise Refusal("That question has lapsed. Run the command again.")
        draft = msgspec.json.decode(kept, type=Draft)
        if draft.for_gm:
            (await self.look()).require_gm()
        return draft

    async def resume(self, id_: int, request: Request) -> None:
        """Serve a draft under the draft's own receipt, so that two picks can't act twice."""
        await replace(self, call=replace(self.call, receipt=id_)).serve(request)
