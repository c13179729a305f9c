"""Users, the servers that they meet in, and what they may do there."""

from dataclasses import dataclass, field
from enum import IntFlag

from tests.standin.ids import snowflake

LONG_AGO = "2020-01-01T00:00:00+00:00"


class Permission(IntFlag):
    ADMINISTRATOR = 1 << 3
    MANAGE_CHANNELS = 1 << 4
    MANAGE_GUILD = 1 << 5
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    MANAGE_MESSAGES = 1 << 13
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    SEND_MESSAGES_IN_THREADS = 1 << 38
    PIN_MESSAGES = 1 << 51

    MEMBER = (
        VIEW_CHANNEL
        | SEND_MESSAGES
        | EMBED_LINKS
        | ATTACH_FILES
        | READ_MESSAGE_HISTORY
        | SEND_MESSAGES_IN_THREADS
    )


@dataclass(eq=False)
class User:
    """A member of every guild, with the same permissions in each."""

    name: str
    permissions: int = Permission.MEMBER
    id: int = field(default_factory=snowflake)
    bot: bool = False

    def payload(self):
        return {
            "id": str(self.id),
            "username": self.name,
            "global_name": self.name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }

    def member_payload(self):
        return {
            "user": self.payload(),
            "roles": [],
            "joined_at": LONG_AGO,
            "flags": 0,
            "permissions": str(int(self.permissions)),
        }


BOT = User("Bot", Permission.MEMBER | Permission.PIN_MESSAGES, id=1 << 60, bot=True)
OWNER = User("Owner", id=BOT.id + 1)


@dataclass(eq=False)
class Guild:
    id: int
    channels: list = field(default_factory=list, repr=False)

    def shard(self, shard_count):
        return (self.id >> 22) % shard_count

    def payload(self):
        everyone = {
            "id": str(self.id),
            "name": "@everyone",
            "permissions": str(int(BOT.permissions)),
        }
        return {
            "id": str(self.id),
            "name": "A server",
            "owner_id": str(OWNER.id),
            "member_count": 2,
            "roles": [everyone],
            "members": [BOT.member_payload()],
            "channels": [channel.payload() for channel in self.channels],
        }
