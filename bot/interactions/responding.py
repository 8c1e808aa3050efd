"""The calls that answer an interaction. Each says how much of the answer arrived."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import aiohttp
import discord
from discord import InteractionResponseType as Kind
from discord import app_commands, ui

from bot.interactions.first_response import Express
from bot.messages.pages import Page
from bot.messages.wire import NetworkError, cause_of, editing, sending
from bot.runner.replies import Reply

ALREADY_ANSWERED = 40060
_DEFERRED = "deferred"

Request = Callable[[], Awaitable[object]]

log = logging.getLogger(__name__)


async def deliver(interaction: discord.Interaction, reply: Reply) -> list[Page]:
    """Returns the pages that did not arrive."""
    first, *rest = reply.pages
    pressed = interaction.message
    if interaction.extras.get(_DEFERRED):
        arrived = await _repeatable(lambda: interaction.edit_original_response(**editing(first, reply.file)))
    elif pressed and reply.replaces and pressed.flags.ephemeral == reply.private:
        arrived = await _at_once(interaction, Kind.message_update, reply) or await _repeatable(
            lambda: interaction.response.edit_message(**editing(first, reply.file))
        )
    elif pressed and (reply.leaves or reply.retires):
        left = editing(reply.leaves) if reply.leaves else {"view": None}
        arrived, rest = await _repeatable(lambda: interaction.response.edit_message(**left)), reply.pages
    else:
        arrived = await _at_once(interaction, Kind.channel_message, reply) or await _repeatable(
            lambda: interaction.response.send_message(**sending(first, reply.file), ephemeral=reply.private)
        )
    if not arrived:
        return reply.pages
    for number, page in enumerate(rest):
        file = reply.file if page is first else None
        if not await _once(partial(interaction.followup.send, **sending(page, file), ephemeral=reply.private)):
            return rest[number:]
    return []


async def suggest(interaction: discord.Interaction[Any], labels: Sequence[str]) -> None:
    """Each value is its label, since Discord's clients send either."""
    express: Express | None = interaction.client.express
    if not (express and await express.suggestions(interaction, labels)):
        choices = [app_commands.Choice(name=label, value=label) for label in labels]
        await _once(partial(interaction.response.autocomplete, choices))


async def show(interaction: discord.Interaction, form: ui.Modal) -> bool:
    return await _repeatable(lambda: interaction.response.send_modal(form))


async def defer(interaction: discord.Interaction, *, private: bool) -> bool:
    # Without `thinking`, a button's deferral forgets that it is private.
    deferred = await _repeatable(lambda: interaction.response.defer(ephemeral=private, thinking=True))
    interaction.extras[_DEFERRED] = deferred  # `is_done` stays false if only the confirmation was lost.
    return deferred


async def _at_once(interaction: discord.Interaction[Any], kind: Kind, reply: Reply) -> bool:
    express: Express | None = interaction.client.express
    if not express or reply.file:
        return False
    return await express.message(interaction, kind, reply.pages[0], private=reply.private)


async def _repeatable(request: Request) -> bool:
    """Try again at once if the connection breaks, which discord.py does not do on Linux."""

    async def twice() -> None:
        try:
            await request()
        except (aiohttp.ClientError, ConnectionError):
            await request()

    return await _once(twice)


async def _once(request: Request) -> bool:
    try:
        await request()
    except NetworkError as error:
        if getattr(error, "code", None) == ALREADY_ANSWERED:  # An earlier try had got through.
            return True
        log.warning("A reply was not delivered: %s", cause_of(error))
        return False
    return True
