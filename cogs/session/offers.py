"""The offer to move on a session count that the table forgot. Its buttons are in catch_up.py."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.cog import mechanics
from bot.commands.context import Context
from bot.messages.cards import Button, Card, Reference, RefusalWithButtons
from bot.messages.text import escape
from cogs.session.cards import naming
from rules.core.refusal import Refusal
from rules.table.sessions import Session, newest

# The modules of these actions import this one.
GO_ON = Reference("session.go-on", "number", "since", "length")
WE_PLAYED = Reference("session.we-played", "number", "since")
DID_NOT_PLAY = Reference("session.cancel", "number", "since")


class Offer(NamedTuple):
    """A way to move the session count on, with what it would cost."""

    warnings: Sequence[str] = ()  # Plain text.
    buttons: Sequence[Button] = ()

    def after(self, refusal: Refusal) -> RefusalWithButtons:
        return RefusalWithButtons(" ".join([str(refusal), *self.warnings]), *self.buttons)

    def add_to(self, card: Card) -> Card:
        lines = [*card.lines, *map(escape, self.warnings)]
        return replace(card, lines=lines, controls=[*card.controls, *self.buttons])


def catch_up(ctx: Context, session: Session, length: str | None = None) -> Offer:
    """The offer to move a forgotten session count on by one."""
    following, this = newest(ctx.draft).number + 1, naming(session)
    if session.running:
        ending = session.number
        onward = GO_ON.button(f"End {ending} and start {following}", **this, length=length)
        unplayed = DID_NOT_PLAY.button("We didn't play", **this)
    else:
        ending = following
        onward = WE_PLAYED.button(f"We played {ending}: close it", **this)
        unplayed = DID_NOT_PLAY.button("We didn't play", number=ending)
    return offer_to_end(ctx, ending, onward.primary(), unplayed)


def offer_to_end(ctx: Context, ending: int, end_it: Button, unplayed: Button) -> Offer:
    """A button that ends a session. If that would expire dice, they are named, and there is another way out."""
    warnings = [line for mechanic in mechanics(ctx) for line in mechanic.at_stake(ctx, ending)]
    return Offer(warnings, [end_it.once(), *([unplayed.once()] if warnings else [])])
