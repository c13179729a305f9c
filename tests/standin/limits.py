"""Discord's rate limits: 50 requests a second in all, and a bucket for each route in a channel.

Discord publishes the first. It sends the others in headers, and 5 in 5 seconds is the strictest
that is commonly seen. Requests with an interaction's token count toward neither.
"""

import time
from collections import Counter, deque

GLOBAL = 50
BUCKET, BUCKET_SECONDS = 5, 5.0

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
        self.exceeded = Counter()  # the 429s, as "global" or by the name of the route's handler
        self.counted = Counter()  # the requests that count, whether or not the limits are on
        self._last_second = deque()
        self._buckets = {}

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

    def _draw(self, route, channel, now):
        left, resets = self._buckets.get((route, channel), (0, 0))
        if resets <= now:
            left, resets = BUCKET, now + BUCKET_SECONDS
        if not left:
            self.exceeded[route] += 1
            raise Limited(resets - now, everywhere=False)
        self._buckets[route, channel] = left - 1, resets
        return {
            "X-RateLimit-Limit": str(BUCKET),
            "X-RateLimit-Remaining": str(left - 1),
            "X-RateLimit-Reset-After": f"{resets - now + 0.001:.3f}",
            "X-RateLimit-Bucket": route,
        }
