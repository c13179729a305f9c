"""The routes of Discord's REST API that a bot of slash commands and cards uses.

A handler takes the stand-in, the request's body and the path's parts, and returns JSON or None.
None of them awaits, so each request takes effect at one instant.
"""

from tests.standin.errors import Error, Rejected
from tests.standin.ids import snowflake
from tests.standin.people import BOT, LONG_AGO, OWNER, Permission

ROUTES = []


def _route(method, path):
    def register(handler):
        ROUTES.append((method, path, handler))
        return handler

    return register


@_route("GET", "/users/@me")
def log_in(discord, body):
    return BOT.payload()


@_route("GET", "/oauth2/applications/@me")
def get_application(discord, body):
    return {
        "id": str(BOT.id),
        "name": BOT.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": OWNER.payload(),
        "verify_key": "",
    }


@_route("GET", "/gateway/bot")
def get_gateway(discord, body):
    limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
    return {"url": discord.gateway.url, "shards": discord.shards, "session_start_limit": limit}


@_route("GET", "/applications/{application}/commands")
def get_commands(discord, body, application):
    return discord.commands


@_route("PUT", "/applications/{application}/commands")
def sync_commands(discord, body, application):
    ids = {command["name"]: command["id"] for command in discord.commands}
    discord.commands = [
        {"description": "", **command, "application_id": application}
        | {"id": ids.get(command["name"]) or str(snowflake())}
        for command in body
    ]
    return discord.commands


@_route("POST", "/interactions/{id}/{token}/callback")
def acknowledge(discord, body, id, token):
    interaction = discord.interactions.get(token)
    if interaction is None:
        raise Rejected(Error.UNKNOWN_INTERACTION)
    message = interaction.acknowledge(body["type"], body.get("data") or {})
    summary, resource = {"id": id, "type": interaction.kind}, {"type": body["type"]}
    if message:
        summary["response_message_id"] = str(message.id)
        summary["response_message_loading"] = message.loading
        summary["response_message_ephemeral"] = bool(message.only_for)
    if message and interaction.reply:
        resource["message"] = message.payload()
    return {"interaction": summary, "resource": resource}


@_route("POST", "/webhooks/{application}/{token}")
def follow_up(discord, body, application, token):
    return _webhook(discord, token).follow_up(body).payload()


@_route("GET", "/webhooks/{application}/{token}/messages/{message}")
def get_reply(discord, body, application, token, message):
    return _webhook(discord, token).find(message).payload()


@_route("PATCH", "/webhooks/{application}/{token}/messages/{message}")
def edit_reply(discord, body, application, token, message):
    interaction = _webhook(discord, token)
    return interaction.edit(interaction.find(message), body).payload()


@_route("DELETE", "/webhooks/{application}/{token}/messages/{message}")
def delete_reply(discord, body, application, token, message):
    interaction = _webhook(discord, token)
    interaction.channel.delete(interaction.find(message))


@_route("GET", "/channels/{channel}")
def get_channel(discord, body, channel):
    return _channel(discord, channel).payload()


@_route("POST", "/channels/{channel}/messages")
def post_message(discord, body, channel):
    channel = _channel(discord, channel, Permission.SEND_MESSAGES)
    if body.get("embeds"):
        channel.require(Permission.EMBED_LINKS)
    if body.get("files"):
        channel.require(Permission.ATTACH_FILES)
    nonce = body.get("enforce_nonce") and body.get("nonce")
    message = channel.nonces.get(nonce) or channel.post(body)
    if nonce:
        channel.nonces[nonce] = message
    return message.payload()


@_route("GET", "/channels/{channel}/messages")
def get_messages(discord, body, channel):
    channel = _channel(discord, channel)
    if not channel.bot_permissions & Permission.READ_MESSAGE_HISTORY:
        return []
    limit = int(body.get("limit", 50))
    if "after" in body:
        page = [message for message in channel.public if message.id > int(body["after"])][:limit]
    else:
        page = channel.public[-limit:]
    return [message.payload() for message in reversed(page)]


@_route("GET", "/channels/{channel}/messages/pins")
def get_pins(discord, body, channel):
    pins = reversed(_channel(discord, channel).pins)
    items = [{"pinned_at": LONG_AGO, "message": message.payload()} for message in pins]
    return {"items": items, "has_more": False}


@_route("PUT", "/channels/{channel}/messages/pins/{message}")
def pin(discord, body, channel, message):
    channel = _channel(discord, channel, Permission.PIN_MESSAGES)
    channel.pin(_public(channel, message))


@_route("DELETE", "/channels/{channel}/messages/pins/{message}")
def unpin(discord, body, channel, message):
    channel = _channel(discord, channel, Permission.PIN_MESSAGES)
    channel.pin(_public(channel, message), pinned=False)


@_route("GET", "/channels/{channel}/messages/{message}")
def get_message(discord, body, channel, message):
    return _public(_channel(discord, channel, Permission.READ_MESSAGE_HISTORY), message).payload()


@_route("PATCH", "/channels/{channel}/messages/{message}")
def edit_message(discord, body, channel, message):
    channel = _channel(discord, channel)
    return channel.edit(_public(channel, message), body).payload()


@_route("DELETE", "/channels/{channel}/messages/{message}")
def delete_message(discord, body, channel, message):
    channel = _channel(discord, channel)
    channel.delete(_public(channel, message))


def _webhook(discord, token):
    interaction = discord.interactions.get(token)
    if interaction is None or interaction.callback is None:
        raise Rejected(Error.UNKNOWN_WEBHOOK)
    return interaction


def _channel(discord, channel_id, permission=Permission.VIEW_CHANNEL):
    channel = discord.channels.get(int(channel_id))
    if channel is None:
        raise Rejected(Error.UNKNOWN_CHANNEL)
    channel.require(permission)
    return channel


def _public(channel, message_id):
    """An ephemeral message can be reached only with its interaction's token."""
    message = channel.find(int(message_id))
    if message.only_for:
        raise Rejected(Error.UNKNOWN_MESSAGE)
    return message
