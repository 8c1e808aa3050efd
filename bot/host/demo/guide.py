"""The guide: one message at the foot of the channel, with the tour's next button or the clock's.

simcord lets nobody act from inside the bot's handlers. So a press only leaves a request, which `act` carries out.
"""

from collections import deque
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, app_commands, ui

from bot.host.demo.clock import SKIPS
from bot.host.demo.stage import Seat, Stage
from bot.host.demo.tour import Stop

COLOUR = 0xEB459E  # No card of the bot's has it.
PREFIX = "demo "
NEXT, LEAVE = "next", "leave"
FREE_PLAY = "Your turn: press any button, or type `/`. **Viewing as** changes your seat."


class Request(NamedTuple):
    wish: str  # NEXT, LEAVE or one of SKIPS.
    user: int


class Requests(deque[Request]):
    """What visitors have asked for, by the guide's buttons and by `/skip-ahead`."""

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data
        if data.get("custom_id", "").startswith(PREFIX):
            await interaction.response.defer()
            if not self:  # Or this is a second press on the same message.
                self.append(Request(data["custom_id"].removeprefix(PREFIX), interaction.user.id))

    def skip_ahead(self) -> app_commands.Command[Any, ..., None]:
        @app_commands.command(name="skip-ahead", description="Demo only: move the clock.")
        @app_commands.describe(by="How far")
        @app_commands.choices(by=[app_commands.Choice(name=length, value=length) for length in SKIPS])
        async def command(interaction: discord.Interaction, by: str) -> None:
            await interaction.response.send_message(f"⏩ Moving the clock by {by}.", ephemeral=True)
            self.append(Request(by, interaction.user.id))

        return command


class Guide:
    def __init__(self, stage: Stage, requests: Requests, stops: list[Stop]) -> None:
        self._stage, self._requests, self._stops = stage, requests, stops
        self._backend = stage.env.backend
        self._place = 0
        self._opening = set(self._messages)
        self._message = self._post(self._view())

    @property
    def has_work(self) -> bool:
        stop = self._stop
        is_last = max(self._messages, default=0) == self._message
        return bool(self._requests) or not is_last or bool(stop and stop.is_done(self._stage))

    async def act(self) -> None:
        """Carry out what was asked for, and move to the foot of the channel."""
        while self._requests:
            await self._carry_out(self._requests.popleft())
        while self._stop and self._stop.is_done(self._stage):
            self._place += 1
        self._stage.delete({self._message})
        self._message = self._post(self._view())

    @property
    def _stop(self) -> Stop | None:
        return self._stops[self._place] if self._place < len(self._stops) else None

    @property
    def _messages(self) -> dict[int, Any]:
        return self._backend.messages[self._stage.channel.id]

    async def _carry_out(self, request: Request) -> None:
        if request.wish in SKIPS:
            await self._stage.wait(SKIPS[request.wish])
        elif request.wish == LEAVE:
            self._place = len(self._stops)
        elif stop := self._stop:
            [seat] = (each for each in self._stage.seats if each.member.id == request.user)
            await self._move_on(stop, seat)

    async def _move_on(self, stop: Stop, seat: Seat) -> None:
        """Make a stop's move, and clear away the last stop's messages.

        The page stops following new messages if one above the screen changes size, unless those on it go too.
        """
        last_stop = self._stage.message_ids(seat) - self._opening
        await stop.move(self._stage, seat)
        self._stage.delete(last_stop)
        self._place += 1

    def _view(self) -> ui.LayoutView:
        if stop := self._stop:
            words = f"**{self._place}/{len(self._stops) - 1}** · {stop.words}" if self._place else stop.words
            buttons = [_button(stop.label, NEXT, ButtonStyle.success), _button("Skip", LEAVE)]
        else:
            now = discord.utils.format_dt(self._stage.env.now(), "f")
            words = f"{FREE_PLAY}\n-# It is {now}. Move the clock by:"
            buttons = [_button(length, length) for length in SKIPS]
        return ui.LayoutView().add_item(
            ui.Container(ui.TextDisplay(f"🧭 {words}"), ui.ActionRow(*buttons), accent_colour=COLOUR)
        )

    def _post(self, view: ui.LayoutView) -> int:
        return self._backend.create_message(
            self._stage.channel.id,
            self._backend.bot_user.id,
            author_name="Guide",
            components=view.to_components(),  # type: ignore[no-untyped-call]
            flags=discord.MessageFlags.components_v2.flag,
        ).id


def _button(label: str, wish: str, style: ButtonStyle = ButtonStyle.secondary) -> ui.Button[ui.LayoutView]:
    return ui.Button(label=label, custom_id=PREFIX + wish, style=style)
