"""These handlers run /gm server: the role that GMs need, and the defaults for new tables."""

import discord

from bot import names, queries
from bot.combat.actions import Claim, SetOptions, Start
from bot.combat.context import ActionContext
from bot.combat.management import gm
from bot.combat.views.table_view import view
from bot.handlers.context import RequestContext
from bot.refusal import Refusal
from bot.render import options
from bot.render.card import Card
from bot.service.servers import DAMAGED, Server

_NEEDS_ROLE = "In this server, a GM needs the role {role}. A member with Manage Roles can give it."
_NEEDS_A_ROLE = "In this server, a GM needs a certain role. Ask a member with Manage Server."
_ROLE_DELETED = (
    "The role that this server asks of its GMs has been deleted. "
    "A member with Manage Server can choose another with /gm server."
)


async def set_server(ctx: RequestContext, request: queries.SetServer) -> Card:
    """Apply any change that the request holds, and show the server's panel."""
    if not ctx.interaction.permissions.manage_guild:
        raise Refusal("That needs Manage Server. /gm options shows this table's own options.")
    origin, servers, known = ctx.origin, ctx.tables.servers, ctx.interaction.guild
    guild = origin.place.guild
    if known and (given := known.get_role(request.role or 0)) and given.is_bot_managed():
        raise Refusal("That role is a bot's own, so no person can have it. Name another.")

    def edit(server: Server) -> None:
        if request.role is not None:
            # The role @everyone has the server's own id.
            server.gm_role = None if request.role in (0, guild) else request.role
            server.damaged = False
        if request.setting:
            name, _, value = request.setting.partition("=")
            scratch = ActionContext(server.new_table, origin.caller, ctx.tables.world(origin))
            gm.set_options(scratch, SetOptions(options={name: value}))
            if not scratch.records:
                game = server.new_table.rules.title
                raise Refusal(f"{game} has no such option. /gm server shows those that it has.")

    if request.role is not None or request.setting:
        await servers.change(guild, edit, without_bot=origin.without_bot)
    server = await servers.settings(guild)
    if server.damaged:
        return options.damaged_server()
    return options.server_panel(view(server.new_table), server.gm_role)


async def cannot_be_gm(ctx: RequestContext, user: discord.User | discord.Member) -> str | None:
    """Return why the server lets a person become no table's GM, if that is so."""
    guild = ctx.origin.place.guild
    server = await ctx.tables.servers.settings(guild)
    if server.damaged:
        return DAMAGED
    role = server.gm_role
    # `Member.roles` leaves out those that aren't cached, which without the bot user is all.
    if role is None or role in getattr(user, "_roles", ()):
        return None
    if not (known := ctx.interaction.client.get_guild(guild)) or known.unavailable:
        return _NEEDS_A_ROLE
    found = known.get_role(role)
    return _NEEDS_ROLE.format(role=names.quoted(found.name)) if found else _ROLE_DELETED


async def require_role(ctx: RequestContext, request: Claim | Start) -> None:
    """Refuse an action that would make a GM of a caller who lacks the server's role."""
    if (objection := await cannot_be_gm(ctx, ctx.interaction.user)) is None:
        return
    here = await ctx.look()
    if isinstance(request, Start) and here.table.gms:
        here.require_gm()
    elif not here.is_gm:
        raise Refusal(objection)
