"""A campaign on the real process, with one person in each role, on which scenes are played."""

import asyncio
import re
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from bot.messages.control_ids import STORED, read_call, split_id
from tests.loopback.forms import fields_in
from tests.loopback.table import query, until
from tests.loopback.world import Message
from tests.support.answers import is_failure, is_fault, is_refusal

NEW_MESSAGE = 4  # The kind of first response that leaves the pressed message alone.
FOLLOWS_WITHIN = 3  # Seconds.
HIDDEN = "Vesper"  # An NPC whom only the GM knows of.


class Say(NamedTuple):
    who: str
    command: str
    options: dict


class Press(NamedTuple):
    """The newest button or menu option whose label starts with this pattern, or whose id names this user."""

    who: str
    label: "str | Ref"
    until: str = ""  # Press again and again, until the answer has a control whose label starts with this.

    def fits(self, control):
        return re.match(self.label, control.label)


class Fill(NamedTuple):
    """The form that was just opened. A field that is not named gets `otherwise`, or keeps what it showed."""

    who: str
    values: dict
    otherwise: str = ""


class Wait(NamedTuple):
    seconds: int


class Ref(NamedTuple):
    """An option's value that is a user, a channel or a file of the stage."""

    name: str


class Soon(NamedTuple):
    """An option's value that is some hours ahead on the bot's clock, in UTC, written in this format."""

    hours: int
    format: str


class Control(NamedTuple):
    """A button or a menu option, as it was when it was shown."""

    label: str
    message: Message
    component: dict
    values: tuple = ()

    @property
    def id(self):
        return self.values[0] if self.values else self.component["custom_id"]


def controls_on(messages):
    return [
        Control(option["label"], message, component, (option["value"],) if "value" in option else ())
        for message in messages
        for component in message.controls
        for option in component.get("options", [component])
    ]


def fields_of(reply):
    return fields_in(reply.modal)


class Stage:
    """gm runs the campaign, ana plays Ana and bo plays Bo. rival may run another, in #next-door."""

    def __init__(self, discord, words=None):
        """`words` maps the names and notes in a scene to what is typed in their place."""
        self.discord, self.words = discord, words or {}
        self.guild = discord.guild()
        self.channel, self.spare, self.next_door = map(self.guild.channel, ("table", "spare", "next-door"))
        self.gm, self.ana, self.bo, self.rival, self.stranger, self.friend = (
            discord.user(self.words.get("nickname", name))
            for name in ("gm", "ana", "bo", "rival", "stranger", "friend")
        )
        self.manager = discord.user("manager", manages_server=True)
        self.extras = []  # Any other users who join.
        self.replies = []

    async def play(self, *steps):
        return [await self.take(step) for step in steps]

    async def seat(self):
        await self.play(
            Say("gm", "campaign create", {"name": "Harbour Lights"}),
            Say("ana", "character create", {"name": "Ana"}),
            Say("bo", "character create", {"name": "Bo"}),
        )
        return self

    async def take(self, step, who=None, where=None, *, form=None):
        """Take a step as it is written, or as someone else or from somewhere else."""
        if isinstance(step, Wait):
            return await self.discord.skip(step.seconds)
        user = getattr(self, who or step.who)
        if isinstance(step, Say):
            reply = await self.discord.slash(user, where or self.channel, step.command, **self.typed(step.options))
        elif isinstance(step, Fill):
            form = form or self.replies[-1]
            values = dict.fromkeys(fields_of(form) if step.otherwise else (), step.otherwise) | step.values
            reply = await self.discord.submit(user, form, **self.typed(values))
        else:
            while True:
                reply = await self.press(user, await self.control(step.label), where)
                if not step.until or any(each.label.startswith(step.until) for each in controls_on(reply.messages)):
                    return reply
                assert not is_refusal(reply), reply.text
        return await self._noted(reply)

    async def press(self, user, control, where=None):
        message = Message(where, self.discord.bot, dict(control.message.body)) if where else control.message
        reply = await self.discord.press(user, message, control.component, control.values)
        return await self._noted(reply)

    async def _noted(self, reply):
        self.replies.append(reply)
        if reply.only_tidied and len(reply.messages) == 1:  # The answer follows, unless it was the same words again.
            reply.answered.clear()  # So the reply's clock runs on too.
            with suppress(TimeoutError):
                await asyncio.wait_for(reply.answered.wait(), FOLLOWS_WITHIN)
        if reply.only_tidied and len(reply.messages) > 1:
            del reply.messages[0]
        elif reply.callback_type == NEW_MESSAGE and self._answers_its_message(reply):
            with suppress(AssertionError):  # The buttons come off after the answer, if the action went ahead.
                await until(lambda: reply.source.edits > reply.source_edits, 1)
        assert not is_fault(reply), self.discord.log[-2000:]
        return reply

    def _answers_its_message(self, reply):
        data = reply.event["data"]
        if not reply.source or is_failure(reply):
            return False
        with suppress(ValueError):  # Deleting a campaign deletes its stored calls.
            return self.call_of((data.get("values") or [data["custom_id"]])[0]).once
        return False

    def typed(self, options):
        return {name: self._meant(value) for name, value in options.items()}

    def _meant(self, value):
        if isinstance(value, Ref):
            return getattr(self, value.name)
        if isinstance(value, Soon):
            return format(datetime.fromtimestamp(self.now, UTC) + timedelta(hours=value.hours), value.format)
        return self.words.get(value, value) if isinstance(value, str) else value

    @property
    def now(self):
        """The bot's clock, which every stage's waiting moves on."""
        return time.time() + self.discord.clock_ahead

    @property
    def export(self):
        return next(file for message in self.messages[::-1] for file in message.files)

    @property
    def messages(self):
        """All that anyone has been shown, oldest first."""
        people = (self.gm, self.ana, self.bo)
        found = [message for reply in self.replies for message in reply.messages]
        found += [message for channel in self.guild.channels.values() for message in channel.messages]
        found += [message for user in people for message in self.discord.dms(user)]
        return sorted(set(found), key=lambda message: message.id)

    async def control(self, label):
        def fits(control):
            return (
                str(self._meant(label).id) in control.id if isinstance(label, Ref) else re.match(label, control.label)
            )

        def newest():
            return next(filter(fits, controls_on(self.messages[::-1])), None)

        if not newest():  # It may be in the outbox, behind the messages of every other stage.
            await self.caught_up()
        try:
            return await until(newest, 10)
        except AssertionError:
            raise AssertionError(f"no {label!r} after {self.replies[-1].text!r}") from None

    def action_of(self, custom_id):
        return self.call_of(custom_id).action

    def call_of(self, custom_id):
        campaign, _, body = split_id(custom_id)
        if body.startswith(STORED):
            sql = "SELECT body FROM long_call WHERE campaign = ? AND key = ?"
            [(body,)] = query(self.discord.database, sql, campaign, body)
        return read_call(body)

    def stored(self):
        """The records of every campaign in the server, and how many entries and letters each has."""
        sql = """
        SELECT (SELECT group_concat(body) FROM record WHERE campaign = c.id),
               (SELECT count(*) FROM journal WHERE campaign = c.id), (SELECT count(*) FROM outbox WHERE campaign = c.id)
        FROM campaign c WHERE guild = ?
        """
        return query(self.discord.database, sql, str(self.guild.id))

    async def caught_up(self):
        """Wait until this server has no timer or letter due."""
        sql = """
        SELECT 1 FROM campaign c WHERE guild = ?1 AND (
            EXISTS (SELECT 1 FROM outbox WHERE campaign = c.id AND due IS NOT NULL)
            OR EXISTS (SELECT 1 FROM record WHERE campaign = c.id AND due <= ?2))
        """
        now = self.now
        await until(lambda: not query(self.discord.database, sql, str(self.guild.id), now), 120)
