"""The bare request for an interaction's first response, which is nearly all of the bot's traffic.

discord.py asks Discord to send the new message back and then parses it, which doubles the cost of a reply.
Here discord.py still builds the payload, so both routes send the same bytes. What fails here goes through discord.py.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import aiohttp
import discord
from discord import InteractionResponseType as Kind
from discord import app_commands
from discord.http import MultipartParameters
from discord.webhook.async_ import interaction_message_response_params, interaction_response_params
from msgspec import json
from yarl import URL

from bot.messages.pages import Json

_TIMEOUT = aiohttp.ClientTimeout(total=10)


class BareResponder:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    async def message(self, interaction: discord.Interaction, kind: Kind, arguments: Json) -> bool:
        """`arguments` are those of `send_message` or `edit_message`, with no file."""
        fields = dict(arguments)
        if fields.pop("ephemeral", False):
            fields["flags"] = discord.MessageFlags(ephemeral=True)
        mentions = interaction.client.allowed_mentions
        built = interaction_message_response_params(type=kind.value, previous_allowed_mentions=mentions, **fields)
        return await self._respond(interaction, built)

    async def suggestions(self, interaction: discord.Interaction, choices: Sequence[app_commands.Choice[str]]) -> bool:
        kind, data = Kind.autocomplete_result, {"choices": [choice.to_dict() for choice in choices]}
        return await self._respond(interaction, interaction_response_params(kind.value, data))

    async def _respond(self, interaction: discord.Interaction, built: MultipartParameters) -> bool:
        url = URL(f"{discord.http.Route.BASE}/interactions/{interaction.id}/{interaction.token}/callback", encoded=True)
        body = aiohttp.BytesPayload(json.encode(built.payload), content_type="application/json")
        try:
            async with self._session.post(url, data=body) as response:
                return response.ok
        except (aiohttp.ClientError, OSError):
            return False


@asynccontextmanager
async def bare_responder(client: discord.Client) -> AsyncIterator[BareResponder]:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": client.http.user_agent},
        skip_auto_headers=("Accept", "Accept-Encoding"),
        timeout=_TIMEOUT,
    ) as session:
        yield BareResponder(session)
