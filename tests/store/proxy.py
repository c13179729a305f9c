"""A loopback proxy in front of the tests' PostgreSQL, which cuts or silences connections."""

import asyncio
from contextlib import asynccontextmanager, suppress

from sqlalchemy import make_url


class Link:
    def __init__(self, client, server):
        self.client, self.server = client, server
        # Nothing more passes, and neither side hears that the other has closed.
        self.silent = False
        # The fault to strike with once the server answers.
        self.on_answer = None

    def cut(self):
        self.silent = True
        self.client.transport.abort()
        self.server.transport.abort()

    def silence(self):
        self.silent = True


class Proxy:
    def __init__(self, url):
        self._target = make_url(url)
        self.links, self.refusing, self._trap = [], False, None

    def before(self, statement, fault):
        """Strike the next connection that sends these bytes, which the server never gets."""
        self._trap = statement, fault, False

    def after(self, statement, fault):
        """The same, once the server has carried them out. Its answer is lost."""
        self._trap = statement, fault, True

    @property
    def struck(self):
        return self._trap is None

    async def serve(self, from_client, client):
        if self.refusing:
            return client.transport.abort()
        target = self._target
        from_server, server = await asyncio.open_connection(target.host, target.port or 5432)
        self.links.append(link := Link(client, server))
        with suppress(OSError):
            await asyncio.gather(self._up(from_client, link), self._down(from_server, link))
        return None

    async def _up(self, reader, link):
        while data := await reader.read(1 << 16):
            if self._trap and self._trap[0] in data:
                (_, fault, after), self._trap = self._trap, None
                if after:
                    link.on_answer = fault
                else:
                    fault(link)
            if not link.silent:
                link.server.write(data)
        if not link.silent:
            link.cut()

    async def _down(self, reader, link):
        while data := await reader.read(1 << 16):
            if fault := link.on_answer:
                link.on_answer = None
                fault(link)
            if not link.silent:
                link.client.write(data)
        if not link.silent:
            link.cut()


@asynccontextmanager
async def proxied(url):
    """The proxy, and the URL that leads through it. TLS is off, so that it can read statements."""
    proxy = Proxy(url)
    server = await asyncio.start_server(proxy.serve, "127.0.0.1", 0)
    through = make_url(url).set(host="127.0.0.1", port=server.sockets[0].getsockname()[1])
    try:
        yield proxy, through.update_query_dict({"sslmode": "disable"}).render_as_string(False)
    finally:
        server.close()
        for link in proxy.links:
            link.cut()
        await asyncio.sleep(0)
