"""Delivers the outbox: send, then mark. Each recipient has a task of its own, so none delays another."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta

import discord
from msgspec import Raw, json

from bot.commands.context import Context
from bot.delivery.alarm import RETRY, Alarm
from bot.delivery.resting import Resting
from bot.delivery.sender import Sender, Undeliverable
from bot.delivery.stop_button import postscript, with_stop_button
from bot.delivery.undeliverable import Detour, is_misaddressed, readdressed, rerouted
from bot.messages.failures import report
from bot.messages.wire import NetworkError, cause_of
from bot.runner.pipeline import Runner
from bot.runner.replies import Reply
from data import outbox, recipients
from data.commits import DiskFault, commit_of
from data.outbox import Delivery, OutboxMessage
from rules.table.campaign import Campaign

FIRST_BACK_OFF = timedelta(seconds=8)
LONGEST_BACK_OFF = timedelta(minutes=15)
GRACE_SECONDS = 5
UNANSWERED = "What you just did was saved, but Discord lost my answer and I can't DM you. See `/history`."

log = logging.getLogger(__name__)


class OutboxWorker:
    def __init__(self, client: discord.Client, runner: Runner) -> None:
        self._runner = runner
        runner.after_commit.append(self._note_messages)
        self._sender = Sender(client)
        self._resting = Resting()
        self._rounds: dict[str, asyncio.Task[None]] = {}
        self._called_again: set[str] = set()
        self._sending: set[str] = set()
        self._stopped = False
        self.paced = True  # Not on a simulated Discord, which has no rate limits and a clock that stands still.
        self.alarm = Alarm(self._set_out)

    def _note_messages(self, ctx: Context) -> None:
        if ctx.outgoing:
            self.alarm.set(ctx.now)

    async def redirect(self, ctx: Context, reply: Reply) -> None:
        """Deliver a committed result whose reply failed."""
        if not ctx.draft.find(Campaign):
            return
        recipient = f"@{ctx.user.id}" if reply.private else f"#{ctx.channel}"
        key, for_gms = f"reply {ctx.origin.interaction.id}", reply.private and ctx.is_gm
        letters = [
            OutboxMessage(
                recipient, f"{key} {number}", Raw(json.encode(page)), for_gms, UNANSWERED if reply.private else ""
            )
            for number, page in enumerate(reply.pages)
        ]
        await _insist(lambda: self._queue(ctx.campaign_id, Detour(letters)))

    async def stop(self) -> None:
        """Begin nothing more, and give what is on its way time to be marked."""
        self._stopped = True
        await self.alarm.stop()
        rounds = dict(self._rounds)
        if sending := [rounds[recipient] for recipient in self._sending]:
            await asyncio.wait(sending, timeout=GRACE_SECONDS)
        for task in rounds.values():
            task.cancel()
        await asyncio.gather(*rounds.values(), return_exceptions=True)

    async def _set_out(self, now: datetime) -> datetime | None:
        for recipient in await outbox.due_recipients(self._runner.database, now):
            self._called_again.add(recipient)
            if recipient not in self._rounds:
                self._rounds[recipient] = asyncio.create_task(self._round(recipient))
        return await outbox.next_due(self._runner.database, now)

    async def _round(self, recipient: str) -> None:
        try:
            while recipient in self._called_again:  # A letter may have come since the last look.
                self._called_again.remove(recipient)
                await self._deliver_all(recipient)
        except Exception as error:
            report(error, "the outbox")
            self.alarm.set(discord.utils.utcnow() + RETRY)
        finally:
            del self._rounds[recipient]
            self._sending.discard(recipient)

    async def _deliver_all(self, recipient: str) -> None:
        database = self._runner.database
        while not self._stopped and (parcel := await outbox.next_for(database, recipient, discord.utils.utcnow())):
            if self.paced and recipient not in self._resting:
                await self._sender.turn(parcel)
                parcel = await outbox.next_for(database, recipient, discord.utils.utcnow())  # The wait can be long.
            if parcel and not self._stopped:
                self._sending.add(recipient)
                await self._deliver(parcel)
                self._sending.remove(recipient)

    async def _deliver(self, parcel: Delivery) -> None:
        held, letter = await self._runner.campaigns.peek(parcel.campaign), parcel.letter
        if not held.ledger.find(Campaign):
            await self._give_up(parcel, Detour())
        elif is_misaddressed(held.ledger, letter):
            await self._give_up(parcel, readdressed(held.ledger, letter))
        elif letter.user and await self._is_unwanted(parcel, letter.user):
            # Someone whose answer was lost must still learn that their action was saved.
            lost = letter.if_closed == UNANSWERED
            await self._give_up(parcel, rerouted(held.ledger, letter, self._runner.command_ids) if lost else Detour())
        elif letter.recipient in self._resting or not await self._send(parcel):
            await self._give_up(parcel, rerouted(held.ledger, letter, self._runner.command_ids))

    async def _is_unwanted(self, parcel: Delivery, user: str) -> bool:
        database = self._runner.database
        if await recipients.has_stopped_dms(database, user):
            return True
        # No GM comes from a file, so their letters need no such check.
        return not parcel.letter.for_gms and await recipients.is_stranger(database, parcel.campaign, user)

    async def _stoppable(self, parcel: Delivery) -> Delivery:
        """A DM with the button that stops them. If it has no room, the button follows in a message of its own."""
        if letter := with_stop_button(parcel.letter):
            return parcel._replace(letter=letter)
        await _insist(lambda: self._queue(parcel.campaign, Detour([postscript(parcel.letter)])))
        return parcel

    async def _send(self, parcel: Delivery) -> bool:
        """Returns whether it arrived or will be tried again."""
        try:
            sent = await self._sender.send(await self._stoppable(parcel) if parcel.letter.user else parcel)
        except Undeliverable as refusal:
            log.warning("Discord refused message %d: code %d", parcel.id, refusal.code)
            if refusal.of_any_letter:
                self._resting.refused(parcel.letter.recipient)
            return False
        except Exception as error:
            await self._postpone(parcel, error)
        else:
            self._resting.accepted(parcel.letter.recipient)
            await _insist(lambda: outbox.mark_sent(self._runner.database, sent))
        return True

    async def _postpone(self, parcel: Delivery, error: Exception) -> None:
        if isinstance(error, NetworkError):
            log.warning("Message %d will be tried again: %s", parcel.id, cause_of(error))
        else:
            report(error, "sending a message")
        until = discord.utils.utcnow() + min(FIRST_BACK_OFF * 2 ** min(parcel.attempts, 10), LONGEST_BACK_OFF)
        await _insist(lambda: outbox.postpone(self._runner.database, parcel, until))
        self.alarm.set(until)

    async def _give_up(self, parcel: Delivery, detour: Detour) -> None:
        await _insist(lambda: self._queue(parcel.campaign, detour))
        await _insist(lambda: outbox.settle(self._runner.database, parcel))

    async def _queue(self, campaign: int, detour: Detour) -> None:
        now = discord.utils.utcnow()
        if spell := detour.spell:
            await outbox.prolong(self._runner.database, campaign, spell.key, now, spell.lapses_after)
        if detour.letters:
            await self._runner.campaigns.committer.write(commit_of(campaign, now, letters=detour.letters))
            self.alarm.set(now)


async def _insist(write: Callable[[], Awaitable[None]]) -> None:
    """Wait out a bad disk. To give up would be to forget what Discord said, and so to send the message again."""
    failures = 0
    while True:
        try:
            return await write()
        except DiskFault as error:
            if not failures:
                report(error, "writing to the outbox")
        failures += 1
        await asyncio.sleep(min(failures, RETRY.total_seconds()))
