"""Every interaction comes here, and gets an answer: a result, a question or a refusal."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord
from discord.ext import commands

from bot.combat import shared_buttons
from bot.combat.actions import Action
from bot.delivery.publisher import Publisher, now
from bot.delivery.reply import Reply
from bot.handlers import dialogs
from bot.handlers.context import RequestContext, Resume, Services, origin_of
from bot.handlers.routes import HANDLERS, PRECONDITIONS
from bot.handlers.setup import membership
from bot.refusal import Refusal
from bot.render.card import Card, Modal, Tone, plain
from bot.request import Request
from bot.service import threads
from bot.service.cache import SetAside
from bot.service.simulations import Simulations
from bot.service.tables import MaybeSaved, Tables
from bot.store.database import Unavailable

log = logging.getLogger(__name__)

# Builds a request that takes some reading first, such as of a file.
Prepare = Callable[[RequestContext], Awaitable[Request]]

# How many of one person's requests may be under way at once.
AT_ONCE = 5

_UNAVAILABLE = (
    "I can't reach my database just now, so that was not saved. "
    "Check /combat status in a moment, and try again."
)
_BUG = "Something went wrong on my side. /combat status shows where things stand."


class Dispatcher(Services):
    def __init__(self, tables: Tables, publisher: Publisher) -> None:
        super().__init__(tables, publisher, Simulations())
        self._under_way: Counter[int] = Counter()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._dialog_clicks: set[tuple[int, str]] = set()
        self._closing = False

    async def serve(self, interaction: discord.Interaction, request: Request | Prepare) -> None:
        """Answer an interaction, whatever goes wrong. Only a bug is raised, after the answer."""
        reply = Reply(interaction, self.publisher.attachments)
        if not (reply.message and reply.in_dialog):
            return await self._answer(interaction, reply, request)
        click = reply.message.id, str(interaction.data)
        if click in self._dialog_clicks:
            # A double click's refusal would replace the first click's answer.
            return await reply.ignore()
        self._dialog_clicks.add(click)
        try:
            return await self._answer(interaction, reply, request)
        finally:
            self._dialog_clicks.discard(click)

    async def _answer(
        self, interaction: discord.Interaction, reply: Reply, request: Request | Prepare
    ) -> None:
        user, task = interaction.user.id, asyncio.current_task()
        assert task
        self._under_way[user] += 1
        self._tasks.add(task)
        try:
            if self._closing:
                raise Refusal("I am restarting, and nothing was changed. Try again in a moment.")
            if self._under_way[user] > AT_ONCE:
                raise Refusal("I am still on your earlier requests. Try again once they are done.")
            origin = origin_of(interaction)
            ctx = RequestContext(
                self.tables, self.publisher, self.simulations, interaction, reply, origin
            )
            await _serve(ctx, request if isinstance(request, Request) else await request(ctx))
        except Refusal as refusal:
            await reply.private(plain(str(refusal), Tone.HARM))
        except Unavailable as error:
            log.error("The database is unavailable: %s", error)
            self._catch_up(interaction)
            await reply.private(plain(_UNAVAILABLE, Tone.HARM))
        except Exception:
            await reply.private(plain(_BUG, Tone.HARM))
            raise
        finally:
            reply.close()
            interaction.extras[membership.ANSWERED] = reply.answered
            self._tasks.discard(task)
            self._under_way[user] -= 1
            if not self._under_way[user]:
                del self._under_way[user]

    def _catch_up(self, interaction: discord.Interaction) -> None:
        with suppress(Refusal):
            channel = self.publisher.channel(origin_of(interaction).place)
            channel.note_outage(until=now())
            # A commit that seemed to fail may have gone in, and its cards are then owed.
            channel.catch_up()

    async def drain(self) -> None:
        """Refuse new requests, and wait for those under way."""
        self._closing = True
        while self._tasks:
            await asyncio.wait(self._tasks)
        await self.publisher.drain()


class DispatchingClient(commands.AutoShardedBot):
    """Cogs know the client only as this class."""

    dispatcher: Dispatcher

    def serves(self, guild: int) -> bool:
        """Return whether a server is on this process's shards."""
        return self.shard_ids is None or (guild >> 22) % (self.shard_count or 1) in self.shard_ids


Interaction = discord.Interaction[DispatchingClient]


async def _serve(ctx: RequestContext, request: Request) -> None:
    try:
        if precondition := PRECONDITIONS.get(type(request)):
            await precondition(ctx, request)
        if isinstance(request, Action):
            await ctx.publish(await threads.act(ctx.tables, ctx.origin, request))
        else:
            await _handle(ctx, request)
    except MaybeSaved as doubt:
        ctx.publisher.channel(ctx.origin.place).catch_up()
        await ctx.reply.private(plain(str(doubt), Tone.HARM))
    except Refusal as refusal:
        await ctx.reply.private(await dialogs.explain(ctx, request, refusal))
        if isinstance(refusal, SetAside):
            return
        if await _is_stale(ctx, request):
            await ctx.publisher.repair(ctx.origin.place, ctx.reply)
        elif ctx.reply.clicked and "values" in (ctx.interaction.data or {}):
            # A client keeps showing a pick, and won't send it again, until its card is edited.
            await ctx.redraw(ctx.reply.clicked)


async def _is_stale(ctx: RequestContext, request: Request) -> bool:
    """Return whether the pressed button's prompt is gone, so the channel may be out of date."""
    if not (isinstance(request, Action) and request.prompt):
        return False
    return not shared_buttons.named(request.prompt, (await ctx.look()).table.prompts)


async def _handle(ctx: RequestContext, request: Request) -> None:
    if request.gm_only:
        (await ctx.look()).require_gm()
    match answer := await HANDLERS[type(request)](ctx, request):
        case Card():
            await ctx.reply.private(answer)
        case Modal():
            await ctx.reply.form(answer)
        case Resume(resumed, receipt):
            await _serve(replace(ctx, origin=replace(ctx.origin, receipt=receipt)), resumed)
