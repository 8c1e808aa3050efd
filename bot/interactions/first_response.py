"""The short way to send an interaction's first response, which is nearly all of the bot's traffic.

discord.py asks Discord to send the new message back and then parses it, which doubles the cost of a reply.
This sends the bare request. Whatever it fails to deliver goes through discord.py, with its retries and errors.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import aiohttp
import discord
from msgspec import json
from yarl import URL

from bot.messages.pages import Json, Page

_EPHEMERAL = discord.MessageFlags(ephemeral=True).value
_TIMEOUT = aiohttp.ClientTimeout(total=10)


class Express:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    async def message(
        self, interaction: discord.Interaction, kind: discord.InteractionResponseType, page: Page, *, private: bool
    ) -> bool:
        """A page that has no file, as a new message or in place of the one pressed."""
        data: Json = {"embeds": [page.embed], "components": page.rows, "allowed_mentions": {"parse": []}}
        if page.pings:
            data["content"], data["allowed_mentions"]["users"] = page.mentions, page.pings
        if kind is discord.InteractionResponseType.message_update:
            data.setdefault("content", "")  # Or the pressed message would keep its mentions.
        elif private:
            data["flags"] = _EPHEMERAL
        return await self._respond(interaction, kind, data)

    async def suggestions(self, interaction: discord.Interaction, labels: Sequence[str]) -> bool:
        choices = [{"name": label, "value": label} for label in labels]
        return await self._respond(
            interaction, discord.InteractionResponseType.autocomplete_result, {"choices": choices}
        )

    async def _respond(
        self, interaction: discord.Interaction, kind: discord.InteractionResponseType, data: Json
    ) -> bool:
        url = URL(f"{discord.http.Route.BASE}/interactions/{interaction.id}/{interaction.token}/callback", encoded=True)
        body = aiohttp.BytesPayload(json.encode({"type": kind.value, "data": data}), content_type="application/json")
        try:
            async with self._session.post(url, data=body) as response:
                return response.ok
        except (aiohttp.ClientError, OSError):
            return False


@asynccontextmanager
async def express_for(client: discord.Client) -> AsyncIterator[Express]:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": client.http.user_agent},
        skip_auto_headers=("Accept", "Accept-Encoding"),
        timeout=_TIMEOUT,
    ) as session:
        yield Express(session)
