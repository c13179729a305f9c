"""This module knows what the bot may do in a channel, and what to advise if that is too little."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import discord

_THREADS = (
    discord.ChannelType.public_thread,
    discord.ChannelType.private_thread,
    discord.ChannelType.news_thread,
)
_VOICE = (discord.ChannelType.voice, discord.ChannelType.stage_voice)


@dataclass(frozen=True, slots=True)
class Access:
    """An access says what the bot may do in one channel. All is allowed until Discord says no."""

    edit: bool = True
    post: bool = True
    read: bool = True
    pin: bool = True
    attach: bool = True
    kind: discord.ChannelType | None = None
    # In a locked thread, no permission to post counts.
    locked: bool = False

    @classmethod
    @lru_cache(maxsize=256)
    def of(
        cls, can: discord.Permissions, kind: discord.ChannelType | None, locked: bool = False
    ) -> Self:
        sends = can.send_messages_in_threads if kind in _THREADS else can.send_messages
        sees = can.view_channel
        return cls(
            edit=sees,
            post=sees and sends and can.embed_links,
            read=sees and can.read_message_history,
            pin=sees and can.pin_messages and kind not in _VOICE,
            attach=can.attach_files,
            kind=kind,
            locked=locked,
        )

    @property
    def has_pins(self) -> bool:
        return self.kind not in _VOICE

    @property
    def remedy(self) -> str:
        """Return the instruction that would let the bot post here, to fill a sentence's slot."""
        if self.locked:
            return "unlock this thread, or give me Manage Threads"
        if self.kind is discord.ChannelType.private_thread:
            return (
                "mention me here, which adds me to this private thread, and give me View Channel, "
                "Send Messages in Threads, Embed Links and Pin Messages in the channel or forum "
                "above this thread"
            )
        if self.kind in _THREADS:
            return (
                "give me View Channel, Send Messages in Threads, Embed Links and Pin Messages in "
                "the channel or forum above this thread"
            )
        if self.kind in _VOICE:
            return "give me View Channel, Send Messages, Embed Links and Connect"
        return "give me View Channel, Send Messages, Embed Links and Pin Messages"

    @property
    def no_tracker(self) -> str:
        return (
            "I can't post the tracker here, so this fight runs on replies alone, and "
            f"/combat status shows the state. To get the tracker, {self.remedy}."
        )

    @property
    def no_pin(self) -> str:
        """Return the advice for an unpinned tracker, or "" in a voice chat, which has no pins."""
        if not self.has_pins:
            return ""
        return (
            "I can't pin the tracker here. It is still kept current, and /combat status shows the "
            "same. To have it pinned, give me Pin Messages, or make room among the pins."
        )

    @property
    def no_timer(self) -> str:
        return (
            "I can't post here by myself, so the timer stops whenever I can't show its warning. "
            f"To keep it running, {self.remedy}."
        )


NO_ACCESS = Access(edit=False, post=False, read=False, pin=False, attach=False)
