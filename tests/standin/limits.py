"""Discord's rate limits: 50 requests a second in all, and a bucket for each route in a channel.

Discord publishes the first. It sends the others in headers, and 5 in 5 seconds is the strictest
that is commonly seen. Requests with an interaction's token count toward neither. Callbacks aside,
they have the limits that users report of webhooks: 5 in 2 seconds, and 30 a minute in a channel.
"""

import time
from collections import Counter, defaultdict, deque

GLOBAL = 50
BUCKET, BUCKET_SECONDS = 5, 5.0
TOKEN, TOKEN_SECONDS = 5, 2.0
WEBHOOKS, WEBHOOKS_SECONDS = 30, 60.0

# Without a bucket discord.py sends one request at a time on a route. This one never runs out.
_BOTTOMLESS = {
    "X-RateLimit-Limit": "1000",
    "X-RateLimit-Remaining": "999",
    "X-RateLimit-Reset-After": "1",
}


class Limited(Exception):
    def __init__(self, retry_after, everywhere):
        self.retry_after, self.everywhere = retry_after, everywhere


class Limits:
    def __init__(self, on):
        self.on = on
        self.exceeded = Counter()  # the 429s, as "global", "token", "webhooks" or a handler's name
        self.counted = Counter()  # the requests that count, whether or not the limits are on
        self._last_second = deque()
        self._buckets = {}
        self._last_minute = defaultdict(deque)  # by channel

    def admit(self, route, channel):
        """Count a request made with the bot's token, and return its headers. Raises `Limited`."""
        self.counted[route] += 1
        if not self.on:
            return _BOTTOMLESS if channel else {}
        now = time.monotonic()
        while self._last_second and self._last_second[0] <= now - 1:
            self._last_second.popleft()
        if len(self._last_second) >= GLOBAL:
            self.exceeded["global"] += 1
            raise Limited(self._last_second[0] + 1 - now, everywhere=True)
        self._last_second.append(now)
        return self._draw(route, channel, now) if channel else {}

    def admit_webhook(self, interaction):
        """As `admit`, for a follow-up, or an edit or deletion by an interaction's token."""
        if not (self.on and interaction):
            return {}
        now, recent = time.monotonic(), self._last_minute[interaction.channel.id]
        while recent and recent[0] <= now - WEBHOOKS_SECONDS:
            recent.popleft()
        if len(recent) >= WEBHOOKS:
            self.exceeded["webhooks"] += 1
            raise Limited(recent[0] + WEBHOOKS_SECONDS - now, everywhere=False)
        headers = self._draw("token", interaction.id, now, TOKEN, TOKEN_SECONDS)
        recent.append(now)
        return headers

    def _draw(self, route, owner, now, most=BUCKET, seconds=BUCKET_SECONDS):
        left, resets = self._buckets.get((route, owner), (0, 0))
        if resets <= now:
            left, resets = most, now + seconds
        if not left:
            self.exceeded[route] += 1
            raise Limited(resets - now, everywhere=False)
        self._buckets[route, owner] = left - 1, resets
        return {
            "X-RateLimit-Limit": str(most),
            "X-RateLimit-Remaining": str(left - 1),
            "X-RateLimit-Reset-After": f"{resets - now + 0.001:.3f}",
            "X-RateLimit-Bucket": route,
        }
