"""Runs the bot on Discord until it is told to stop."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import discord

from bot.client import Bondkeeper
from bot.cog import Cog
from bot.delivery.alarm import Alarm
from bot.host.errors import HostError
from bot.host.process import end_other_tasks, unless_stopped
from bot.host.settings import TOKEN, Settings
from bot.host.upkeep import back_up_daily
from bot.interactions.attachments import stream
from bot.interactions.first_response import bare_responder
from bot.messages.wire import PERMISSIONS, NetworkError
from data.database import StorageError, open_database

LOGIN_SECONDS = 60
TOKEN_REVOKED = 4004

log = logging.getLogger(__name__)


async def serve(settings: Settings, cogs: Sequence[type[Cog]], stopping: asyncio.Event) -> None:
    async with open_database(settings.database) as database:
        bot = Bondkeeper(database, cogs)
        bot.download = stream  # An import can be too large to hold whole.
        async with bare_responder(bot) as bot.bare_responder, bot:
            bot.chores.append(Alarm(partial(back_up_daily, database)))
            greeting = asyncio.create_task(_greet(bot))
            connection = asyncio.create_task(_connect(bot, settings))
            await unless_stopped(stopping, connection)
            greeting.cancel()
        await end_other_tasks()  # discord.py leaves its listeners running, and they would find the database closed.
        with suppress(asyncio.CancelledError):
            await connection
    log.info("Stopped.")


async def _connect(bot: Bondkeeper, settings: Settings) -> None:
    if not (settings.token.isascii() and settings.token.isprintable()):  # It could not even be sent.
        raise _wrong_token(settings)
    try:
        async with asyncio.timeout(LOGIN_SECONDS):
            await bot.login(settings.token)
            limits = await bot.fetch_session_start_limits()
        if pause := crash_loop_pause(limits):
            log.warning("The bot has connected very often today, so it waits %.0f s to keep its token valid.", pause)
            await asyncio.sleep(pause)
        await bot.connect()
    except discord.LoginFailure:
        raise _wrong_token(settings) from None
    except discord.ConnectionClosed as error:
        if error.code == TOKEN_REVOKED:
            raise _wrong_token(settings) from None
        raise HostError(f"Discord closed the connection with code {error.code}, so start the bot again.") from None
    except discord.HTTPException as error:
        raise HostError(
            f"Discord answered with error {error.status} (code {error.code}), so try again later."
        ) from None
    except (*NetworkError, discord.GatewayNotFound):
        raise HostError("Discord cannot be reached, so check this machine's connection and try again.") from None
    except StorageError as error:
        raise HostError(f"{settings.database} cannot be used: {error}.") from None


def crash_loop_pause(limits: discord.SessionStartLimits) -> float:
    """How long to wait before connecting. Discord resets the token of a bot that uses up a day's connections."""
    if limits.remaining * 2 >= limits.total:
        return 0
    return limits.reset_after / 1000 / max(limits.remaining / 2, 1)


async def _greet(bot: Bondkeeper) -> None:
    await bot.wait_for("connect")
    assert bot.application_id
    log.info("Connected as %s, with campaigns kept in %s.", bot.user, bot.database.path)
    print(f"Invite the bot to a server: {discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS)}")
    print("Then type /campaign create in the channel where you play. Ctrl-C stops the bot.")


def _wrong_token(settings: Settings) -> HostError:
    remedy = "enter it with `bondkeeper token`" if settings.token_file else "set it there"
    return HostError(
        f"{TOKEN} in {settings.token_file or 'the environment'} is not a token that Discord accepts, "
        f"so press Reset Token on the Developer Portal's Bot page and {remedy}."
    )
