"""Discord's gateway: a session for each shard, which outlives its connection."""

import asyncio
import contextlib
from collections import deque
from enum import IntEnum

import msgspec
from aiohttp import WSMsgType, web

from tests.standin.ids import snowflake
from tests.standin.people import BOT

_REPLAYABLE = 500  # events that a session keeps for a resume
_AUTHENTICATION_FAILED = 4004


class Op(IntEnum):
    DISPATCH = 0
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


def _frame(op, data=None, **more):
    return msgspec.json.encode({"op": op, "d": data, **more})


class Connection:
    """A websocket that can be sent to without awaiting, so that a user's acts keep their order."""

    def __init__(self, socket, transport):
        self._socket, self._transport = socket, transport
        self._outbox = asyncio.Queue()
        self._writer = asyncio.create_task(self._write())

    def send(self, frame):
        if not self._writer.done():
            self._outbox.put_nowait(frame)

    def cut(self):
        self._writer.cancel()
        self._transport.abort()

    async def _write(self):
        with contextlib.suppress(ConnectionError):
            while True:
                await self._socket.send_frame(await self._outbox.get(), WSMsgType.TEXT)


class Session:
    def __init__(self, shard, shard_count, connection):
        self.id = str(snowflake())
        self.shard, self.shard_count, self.connection = shard, shard_count, connection
        self.resumes = 0
        self._sequence = 0
        self._sent = deque(maxlen=_REPLAYABLE)

    def serves(self, guild):
        return guild.shard(self.shard_count) == self.shard

    def dispatch(self, event, data):
        self._sequence += 1
        frame = _frame(Op.DISPATCH, data, t=event, s=self._sequence)
        self._sent.append((self._sequence, frame))
        self.connection.send(frame)

    def resume(self, connection, last_seen):
        self.connection = connection
        self.resumes += 1
        for sequence, frame in self._sent:
            if sequence > last_seen:
                connection.send(frame)
        self.dispatch("RESUMED", {})


class Gateway:
    def __init__(self, token, guilds):
        self.url = None  # known once the server listens
        self.sessions = {}  # by shard
        self._token, self._guilds = token, guilds
        self._connections = set()
        self._identified = asyncio.Event()

    def dispatch(self, guild, event, data):
        """Send an event to the guild's shard. With no session there it is lost, as on Discord."""
        for session in self.sessions.values():
            if session.serves(guild):
                session.dispatch(event, data)

    def drop(self, shard=0):
        """Cut the connection. The bot can resume, and is then sent what it missed."""
        self.sessions[shard].connection.cut()

    def invalidate(self, shard=0):
        """End the session, so that the bot must identify again. See `identified`."""
        self.sessions.pop(shard).connection.send(_frame(Op.INVALID_SESSION, False))

    async def identified(self, shards=None, ignoring=()):
        """Wait until these shards, or all, have a session that isn't among `ignoring`."""
        while True:
            fresh = {n: s for n, s in self.sessions.items() if s not in ignoring}
            if any(fresh.keys() >= set(shards or range(s.shard_count)) for s in fresh.values()):
                return
            self._identified.clear()
            await self._identified.wait()

    def close(self):
        for connection in self._connections:
            connection.cut()

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        connection = Connection(socket, request.transport)
        self._connections.add(connection)
        connection.send(_frame(Op.HELLO, {"heartbeat_interval": 41_250}))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(socket, connection, msgspec.json.decode(frame.data))
        finally:
            self._connections.remove(connection)
            connection.cut()
        return socket

    async def _receive(self, socket, connection, frame):
        data = frame["d"]
        match frame["op"]:
            case Op.HEARTBEAT:
                connection.send(_frame(Op.HEARTBEAT_ACK))
            case Op.IDENTIFY | Op.RESUME if data["token"] != self._token:
                await socket.close(code=_AUTHENTICATION_FAILED)
            case Op.IDENTIFY:
                self._identify(Session(*data.get("shard", (0, 1)), connection))
            case Op.RESUME:
                self._resume(connection, data["session_id"], data["seq"])

    def _identify(self, session):
        guilds = [guild for guild in self._guilds if session.serves(guild)]
        ready = {
            "v": 10,
            "user": BOT.payload(),
            "application": {"id": str(BOT.id), "flags": 0},
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [session.shard, session.shard_count],
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            session.dispatch("GUILD_CREATE", guild.payload() | {"unavailable": False})
        self.sessions[session.shard] = session
        self._identified.set()

    def _resume(self, connection, session_id, last_seen):
        for session in self.sessions.values():
            if session.id == session_id:
                session.resume(connection, last_seen or 0)
                return
        connection.send(_frame(Op.INVALID_SESSION, False))
