"""Keeps a bot under test to the addresses in FENCE_ALLOWS. Python imports this as it starts.

Any other look-up or connection is logged and refused before the system hears of it.
"""

import os
import sys

_ALLOWED = {tuple(address.rsplit(":", 1)) for address in os.environ["FENCE_ALLOWS"].split()}


def _check(event, arguments):
    if event == "socket.getaddrinfo":
        address = arguments[:2]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        address = arguments[1][:2]
    else:
        return
    if tuple(map(str, address)) not in _ALLOWED:
        print(f"FENCED OFF: {address}", file=sys.stderr)
        raise PermissionError(f"{address} is fenced off")


sys.addaudithook(_check)
