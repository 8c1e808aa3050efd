"""Two ways to fetch a file that a user has attached. Each gives it in pieces."""

from collections.abc import AsyncGenerator, Callable

import aiohttp
import discord

Download = Callable[[discord.Attachment], AsyncGenerator[bytes, None]]


async def read_whole(file: discord.Attachment) -> AsyncGenerator[bytes, None]:
    """Through discord.py, which takes twice the file's size in memory."""
    yield await file.read()


async def stream(
    pool: aiohttp.BaseConnector, proxy: str | None, file: discord.Attachment
) -> AsyncGenerator[bytes, None]:
    """Straight from the file's address, a little at a time."""
    async with (
        aiohttp.ClientSession(connector=pool, connector_owner=False, raise_for_status=True) as session,
        session.get(file.url, proxy=proxy) as response,
    ):
        async for piece in response.content.iter_any():
            yield piece
