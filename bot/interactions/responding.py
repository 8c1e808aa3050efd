"""The calls that answer an interaction. Each says how much of the answer arrived."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import aiohttp
import discord
from discord import InteractionResponseType as Kind
from discord import app_commands, ui

from bot.interactions.first_response import BareResponder
from bot.messages.pages import Json, Page
from bot.messages.wire import NetworkError, cause_of, editing, sending, without_controls
from bot.runner.replies import Reply

ALREADY_ANSWERED = 40060
_DEFERRED = "deferred"

Request = Callable[[], Awaitable[object]]

log = logging.getLogger(__name__)


async def deliver(interaction: discord.Interaction, reply: Reply) -> list[Page]:
    """Returns the pages that did not arrive."""
    first, *rest = reply.pages
    pressed = interaction.message
    edit = partial(editing, as_layout=bool(pressed and pressed.flags.components_v2))
    if interaction.extras.get(_DEFERRED):
        arrived = await _repeatable(lambda: interaction.edit_original_response(**editing(first, reply.file)))
    elif interaction.command_failed and interaction.response.is_done():  # A plain command, part of the way through.
        arrived, rest = True, reply.pages
    elif pressed and reply.replaces and pressed.flags.ephemeral == reply.private:
        arrived = await _respond(interaction, Kind.message_update, lambda: edit(first, reply.file))
    elif pressed and (reply.leaves or reply.retires):
        left = edit(reply.leaves) if reply.leaves else without_controls(pressed)
        arrived, rest = await _respond(interaction, Kind.message_update, lambda: left), reply.pages
    else:
        audience = {"ephemeral": reply.private}
        arrived = await _respond(interaction, Kind.channel_message, lambda: sending(first, reply.file) | audience)
    if not arrived:
        return reply.pages
    for number, page in enumerate(rest):
        file = reply.file if page is first else None
        if not await _once(partial(interaction.followup.send, **sending(page, file), ephemeral=reply.private)):
            return rest[number:]
    return []


async def suggest(interaction: discord.Interaction[Any], labels: Sequence[str]) -> None:
    """Each value is its label, since Discord's clients send either."""
    bare: BareResponder | None = interaction.client.bare_responder
    choices = [app_commands.Choice(name=label, value=label) for label in labels]
    if not (bare and await bare.suggestions(interaction, choices)):
        await _once(partial(interaction.response.autocomplete, choices))


async def show(interaction: discord.Interaction, form: ui.Modal) -> bool:
    return await _repeatable(lambda: interaction.response.send_modal(form))


async def defer(interaction: discord.Interaction, *, private: bool) -> bool:
    # Without `thinking`, a button's deferral forgets that it is private.
    deferred = await _repeatable(lambda: interaction.response.defer(ephemeral=private, thinking=True))
    interaction.extras[_DEFERRED] = deferred  # `is_done` stays false if only the confirmation was lost.
    return deferred


async def _respond(interaction: discord.Interaction[Any], kind: Kind, arguments: Callable[[], Json]) -> bool:
    """Send the first response. The arguments are made anew for each try, because sending uses up a file."""
    bare: BareResponder | None = interaction.client.bare_responder
    if (
        bare
        and not {"file", "attachments"} & (first := arguments()).keys()
        and await bare.message(interaction, kind, first)
    ):
        return True
    response = interaction.response
    send: Callable[..., Awaitable[object]] = (
        response.edit_message if kind is Kind.message_update else response.send_message
    )
    return await _repeatable(lambda: send(**arguments()))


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
