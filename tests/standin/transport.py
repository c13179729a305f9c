"""What every REST request goes through: limits, faults, the token, the body, and errors as JSON."""

import asyncio
from functools import partial

import msgspec
from aiohttp import web

from tests.standin.errors import Error, Rejected
from tests.standin.limits import Limited
from tests.standin.rest import ROUTES

API = "/api/v10"

# These carry an interaction's token in the path in place of the bot's.
_TOKEN_IN_PATH = ("/interactions/", "/webhooks/")
# Short enough that discord.py, left to itself, sleeps on it and tries again.
_OLD_EDIT_WAIT = 5


def create_app(discord):
    app = web.Application(client_max_size=25 << 20)
    for method, path, handler in [*ROUTES, ("*", "/{path:.*}", _unknown_route)]:
        app.router.add_route(method, API + path, partial(_serve, discord, handler))
    app.router.add_get("/gateway", discord.gateway.serve)
    app.router.add_get("/attachments/{id}", partial(_download, discord))
    return app


async def _serve(discord, handler, request):
    path = request.path.removeprefix(API)
    discord.requests[handler.__name__] += 1
    try:
        body = await _read(discord, request)
    except ConnectionError:  # the bot was killed in mid-request
        return web.Response(status=400)

    by_token, headers = path.startswith(_TOKEN_IN_PATH), {}
    try:
        if not by_token:
            headers = discord.limits.admit(handler.__name__, request.match_info.get("channel"))
        elif path.startswith("/webhooks/"):
            interaction = discord.interactions.get(request.match_info.get("token"))
            headers = discord.limits.admit_webhook(interaction)
    except Limited as limited:
        return _too_many(limited.retry_after, limited.everywhere)

    if fault := discord.faults.strike(request.method, path):
        await asyncio.sleep(fault.delay)
        if fault.status and not fault.takes_effect:
            return _failure(fault)
    try:
        if not (by_token or request.headers.get("Authorization") == f"Bot {discord.token}"):
            raise Rejected(Error.UNAUTHORIZED)
        # A GET has its parameters in place of a body.
        given = dict(request.query) if request.method == "GET" else body
        result = handler(discord, given, **request.match_info)
    except Rejected as error:
        error.request = f"{request.method} {path}"
        discord.rejected.append(error.with_traceback(None))
        if error.status == 429:
            return _too_many(_OLD_EDIT_WAIT, everywhere=False, code=error.code)
        return _json({"code": error.code, "message": str(error)}, error.status, headers)

    if fault and fault.status:
        return _failure(fault)
    if result is None or (path.endswith("/callback") and not _wants_response(request)):
        return web.Response(status=204, headers=headers)
    return _json(result, headers=headers)


async def _read(discord, request):
    """The JSON body, with any uploads under "files" beside the message's other parts."""
    if not request.body_exists:
        return {}
    if request.content_type != "multipart/form-data":
        return msgspec.json.decode(await request.read())
    body, files = {}, []
    async for part in await request.multipart():
        data = bytes(await part.read())
        if part.name == "payload_json":
            body = msgspec.json.decode(data)
        else:
            files.append(discord.upload(part.filename, data))
    body.get("data", body)["files"] = files
    return body


def _wants_response(request):
    return request.query.get("with_response", "").lower() in ("1", "true")


def _unknown_route(discord, body, path):
    raise Rejected(Error.UNKNOWN_ROUTE)


async def _download(discord, request):
    return web.Response(body=discord.attachments[int(request.match_info["id"])].data)


def _failure(fault):
    if fault.status == 429:
        return _too_many(fault.retry_after, everywhere=False, code=fault.code)
    return _json({"code": fault.code, "message": "Injected fault"}, fault.status)


def _too_many(retry_after, everywhere, code=0):
    body = {"message": "You are being rate limited.", "retry_after": retry_after, "code": code}
    # discord.py takes a 429 without Via for a Cloudflare ban, and doesn't retry it.
    return _json(body | {"global": everywhere}, 429, {"Via": "1.1 google"})


def _json(data, status=200, headers=None):
    # Not json_response: discord.py reads JSON only if the content type has no charset.
    body = msgspec.json.encode(data)
    return web.Response(body=body, status=status, headers=headers, content_type="application/json")
