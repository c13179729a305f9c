"""This folder makes SimCord's preview behave like Discord, and holds all use of its internals.

`Preview.show` can't do it: that moves the page that Python captures, and none in a browser.
"""

from collections.abc import Sequence
from importlib import resources

import simcord
from aiohttp import web
from simcord.preview import Preview, _markdown

# SimCord's files, and ours that are served at the end of each.
_ADDITIONS = {"/app.js": "page.js", "/preview.css": "page.css"}


def like_discord(
    env: simcord.Env,
    channel: simcord.ChannelHandle,
    viewers: Sequence[simcord.MemberActor],
    port: int | None = None,
) -> Preview:
    """Return a preview of `channel`, for the caller to enter with `async with`."""
    _markdown._FIELD_POLICIES["embed_description"]["subtext"] = True
    preview: Preview = env.preview(channel, viewers=viewers, layout="channel", port=port)
    serve = preview._server._static

    async def serve_with_additions(request: web.Request) -> web.Response:
        response: web.Response = await serve(request)
        if name := _ADDITIONS.get(request.path):
            addition = (resources.files(__name__) / name).read_text(encoding="utf-8")
            response.text = f"{response.text}\n{addition}"
        return response

    preview._server._static = serve_with_additions  # type: ignore[method-assign]
    return preview
