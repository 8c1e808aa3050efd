"""A table at which every interaction is timed, and a refusal stops the run."""

import asyncio
import re
from collections import defaultdict
from typing import NamedTuple

from bot.messages.cards import Colour
from bot.messages.control_ids import STORED, ControlIds, read_call, split_id
from tests.bench.cast import Cast
from tests.loopback.table import query
from tests.support.actions import ACTIONS

COMMAND, BUTTON, FORM, AUTOCOMPLETE = "command", "button", "form", "autocomplete"
QUESTION = "question"
EDITED = 7


class Key(NamedTuple):
    action: str
    way: str
    case: str = ""  # An autocomplete's option, or what sets a heavier use apart.

    def __str__(self):
        return f"{self.action} ({', '.join(filter(None, self[1:]))})"


class Sample(NamedTuple):
    seconds: float
    in_bot: float
    cpu: float


class Refused(Exception):
    pass


def is_refusal(reply):
    """Refusals and faults are the private cards that have no title and one of two colours."""
    if not reply.messages or not reply.messages[-1].ephemeral:
        return False
    embed = reply.messages[-1].body["embeds"][0]
    return "title" not in embed and embed["color"] in (Colour.QUIET, Colour.BAD)


class Play:
    def __init__(self, stage, size, seed):
        self.stage, self.size, self.cast = stage, size, Cast(stage, size, seed)
        self.guild = stage.guild()
        self.channel, self.spare = self.guild.channel("table"), self.guild.channel("spare")
        self.gm = Seat(self, self.cast.gm, self.channel)
        self.campaign = self.session = 0
        self.samples = None  # Nothing is timed until `record`.
        self.turn_to(self.cast.pcs[0])

    def record(self, samples=None):
        self.samples = defaultdict(list) if samples is None else samples
        return self.samples

    def turn_to(self, pc):
        self.pc, self.mate = pc, self.cast.after(pc)
        self.me, self.other = (Seat(self, each.user, self.channel) for each in (self.pc, self.mate))
        self.completed = set()

    async def start_session(self, **options):
        self.note_session(await self.gm("session start", **options))

    def note_session(self, reply):
        self.session = int(re.search(r"Session (\d+) begins", reply.text)[1])

    async def next_session(self):
        await self.gm("session end")
        await self.start_session()

    async def timed(self, key, interaction):
        before = self.stage.cpu()
        reply = await interaction
        if is_refusal(reply) != (key.case == QUESTION):
            raise Refused(f"{key}: {reply.messages[-1].text}")
        if self.samples is not None:
            after = await self.stage.at_rest()
            if key.way != AUTOCOMPLETE or reply.choices:
                self.samples[key].append(Sample(reply.seconds, reply.seconds_in_bot, after - before))
        return reply

    def call_in(self, custom_id):
        campaign, _, body = split_id(custom_id)
        if body.startswith(STORED):
            sql = "SELECT body FROM long_call WHERE campaign = ? AND key = ?"
            [(body,)] = query(self.stage.database, sql, campaign, body)
        return read_call(body)


class Seat:
    def __init__(self, play, user, channel):
        self.play, self.stage, self.user, self.channel = play, play.stage, user, channel

    async def __call__(self, command, case="", /, **options):
        await self.complete(command, **options)
        slash = self.stage.slash(self.user, self.channel, command, **options)
        return await self.play.timed(Key(command, COMMAND, case), slash)

    async def asks(self, command, /, **options):
        """A command that is answered with a question or an offer. It is timed apart from the command's successes."""
        return await self(command, QUESTION, **options)

    async def press(self, shown, action, case="", /, *, fill=None, **options):
        """Press the first control for an action with these options. `fill` answers the form that it opens."""
        for message, control in ((each, control) for each in shown.messages for control in each.controls):
            for values in [[each["value"]] for each in control.get("options", ())] or [[]]:
                call = self.play.call_in((values or [control["custom_id"]])[0])
                if call.action == action and all(call.options.get(name) == options[name] for name in options):
                    return await self._press(Key(action, BUTTON, case), message, control, values, fill)
        raise LookupError(f"no button for {action} {options} on {shown.text!r}")

    async def press_elsewhere(self, shown, action, case="", /, *, fill=None, **options):
        """Press a button that takes hours or a long road to reach, as if it were on this reply."""
        control = {"type": 2, "custom_id": ControlIds(self.play.campaign).of(ACTIONS[action].call(**options))}
        return await self._press(Key(action, BUTTON, case), shown.messages[-1], control, [], fill)

    async def _press(self, key, message, control, values, fill):
        reply = await self.play.timed(key, _whole(message, self.stage.press(self.user, message, control, values)))
        if not reply.modal:
            return reply
        if isinstance(fill, str):  # For the first field, whose name is an id.
            fill = {reply.modal["components"][0]["component"]["custom_id"]: fill}
        submitted = _whole(message, self.stage.submit(self.user, reply, **fill or {}))
        return await self.play.timed(key._replace(way=FORM), submitted)

    async def complete(self, command, /, **options):
        """Type the first letters of each option that suggests, once a turn. An empty list is not counted."""
        if self.play.samples is None:
            return
        for name, parameter in ACTIONS[command].parameters.items():
            key = Key(command, AUTOCOMPLETE, name)
            if not parameter.option.suggests or key in self.play.completed:
                continue
            meant = options.get(name, self.play.pc.name if name == "character" else "")
            for typed in (meant[:3], ""):
                asking = self.stage.complete(self.user, self.channel, command, name, **options | {name: typed})
                if (await self.play.timed(key, asking)).choices:
                    self.play.completed.add(key)
                    break


async def _whole(message, interaction):
    """A button that works once is first taken off its message. The clock runs on until the answer follows."""
    embeds = message.body["embeds"]
    reply = await interaction
    if reply.callback_type == EDITED and message.body["embeds"] is embeds and len(reply.messages) == 1:
        reply.answered.clear()
        await asyncio.wait_for(reply.answered.wait(), 10)
    return reply
