"""The bare request for an interaction's first response, which is nearly all of the bot's traffic.

discord.py asks Discord to send the new message back and then parses it, which doubles the cost of a reply.
Here discord.py still builds the payload, so both routes send the same bytes. What fails here goes through discord.py.

It is written straight to a pooled connection, since it needs no cookies, redirects or response object.
"""

import asyncio
from collections.abc import Sequence
from http import HTTPStatus

import aiohttp
import discord
from aiohttp import hdrs
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError, StreamWriter
from discord import InteractionResponseType as Kind
from discord import app_commands
from discord.http import MultipartParameters
from discord.webhook.async_ import interaction_message_response_params, interaction_response_params
from msgspec import json
from yarl import URL

from bot.interactions.pool import Pool
from bot.messages.pages import Json

_TIMEOUT = aiohttp.ClientTimeout(connect=3)  # Once connected, the pool keeps the time.


class BareResponder:
    def __init__(self, pool: Pool, user_agent: str) -> None:
        self._pool = pool
        self._template = aiohttp.ClientRequest(
            hdrs.METH_POST,
            URL(f"{discord.http.Route.BASE}/interactions/"),
            headers={hdrs.USER_AGENT: user_agent, hdrs.CONTENT_TYPE: "application/json"},
            skip_auto_headers=(hdrs.ACCEPT, hdrs.ACCEPT_ENCODING),
            loop=asyncio.get_running_loop(),
        )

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
        try:
            connection = await self._pool.connect(self._template, [], _TIMEOUT)
            try:
                path = f"{self._template.url.raw_path}{interaction.id}/{interaction.token}/callback"
                accepted = await self._post(connection, path, json.encode(built.payload))
                if accepted:
                    connection.release()
                return accepted
            finally:
                connection.close()  # This does nothing to one that was released.
        except (aiohttp.ClientError, HttpProcessingError, OSError):
            return False

    async def _post(self, connection: Connection, path: str, body: bytes) -> bool:
        protocol = connection.protocol
        assert protocol is not None
        protocol.set_response_params()
        headers = self._template.headers.copy()
        headers[hdrs.CONTENT_LENGTH] = str(len(body))
        writer = StreamWriter(protocol, self._template.loop)
        await writer.write_headers(f"POST {path} HTTP/1.1", headers)
        await writer.write_eof(body)
        response, _ = await protocol.read()
        return HTTPStatus.OK <= response.code < HTTPStatus.MULTIPLE_CHOICES
