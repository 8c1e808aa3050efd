"""What may stand between the bot and the Discord on loopback: a network, or a proxy."""

import asyncio
from contextlib import AbstractAsyncContextManager, closing, suppress

IDLE_SECONDS = 400  # As Cloudflare documents for its edge, which Discord uses.


class Network(AbstractAsyncContextManager):
    """A relay on 127.0.0.1. A byte takes half a round trip, and a new connection two more, for TCP and TLS 1.3."""

    def __init__(self, discord, *, round_trip=0.0, idle_seconds=IDLE_SECONDS):
        self.discord, self.round_trip, self.idle_seconds = discord, round_trip, idle_seconds
        self.behind = discord.port
        self.opened = 0  # Connections so far, apart from the gateway's.
        self._dead_up_to = 0
        self._tasks = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.discord.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks)

    def forget_connections(self):
        """As a router does: what is sent on any open connection vanishes. The gateway is spared."""
        self._dead_up_to = self.opened

    async def _connect(self, from_bot, to_bot):
        self._tasks.add(asyncio.current_task())
        with suppress(asyncio.CancelledError, asyncio.IncompleteReadError, OSError), closing(to_bot):
            await asyncio.sleep(2 * self.round_trip)
            head = await from_bot.readuntil(b"\r\n\r\n")
            number = None
            if b"websocket" not in head:
                number = self.opened = self.opened + 1
            from_discord, to_discord = await asyncio.open_connection("127.0.0.1", self.behind)
            self._pass_on(head, to_discord)
            await asyncio.gather(self._carry(from_bot, to_discord, number), self._carry(from_discord, to_bot, number))

    async def _carry(self, reader, writer, number):
        with suppress(OSError), closing(writer):
            while data := await asyncio.wait_for(reader.read(1 << 20), number and self.idle_seconds):
                if not number or number > self._dead_up_to:
                    self._pass_on(data, writer)
            await asyncio.sleep(self.round_trip)

    def _pass_on(self, data, writer):
        asyncio.get_running_loop().call_later(self.round_trip / 2, lambda: writer.is_closing() or writer.write(data))


class Proxy(Network):
    """The only way to Discord, whose own address then leads nowhere. It keeps all that the bot sends."""

    sent = b""

    async def __aenter__(self):
        await super().__aenter__()
        self.address = f"127.0.0.1:{self.discord.port}"
        self._dead_end = await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0)
        self.discord.port = self._dead_end.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._dead_end.close()
        await super().__aexit__()

    def _pass_on(self, data, writer):
        self.sent += data
        super()._pass_on(data, writer)
