"""The buttons that say who owes a Favor."""

from collections.abc import Sequence

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.lookup import AnyNpc
from bot.messages.cards import Button, Card, Colour, Control, Menu
from bot.messages.pages import MENU
from rules.favors import favors
from rules.favors.favors import Favor


@control("favor.debtor", Access.TABLE, form="Who owes the Favor?")
def name_debtor(ctx: Context, favor: int, npc: AnyNpc) -> Card:
    named = favors.name_debtor(ctx.draft, favor, npc)
    told = ctx.tell("$who said that $npc owes one of the party's Favors.", who=ctx.user, npc=npc)
    controls = []
    if other := favors.unnamed_like(ctx.draft, named):
        controls = [
            name_debtor.button("They owe another", favor=other.id, npc=npc.id),
            name_debtor.button("Who owes the next?", favor=other.id),
        ]
    return Card(lines=[told], controls=controls, colour=Colour.QUIET)


def debtor_buttons(favor: Favor) -> list[Button]:
    return [] if favor.debtor else [name_debtor.button("Who owes it?", favor=favor.id)]


def debtor_menu(ctx: Context, held: Sequence[Favor]) -> Sequence[Control]:
    """A way to name any of these that names nobody. If they are too many for a menu, the newest are offered."""
    unnamed = [each for each in held if not each.debtor][-MENU:]
    if len(unnamed) < 2:
        return [button for each in unnamed for button in debtor_buttons(each)]
    return [Menu("Say who owes one", [name_debtor.button(_label(ctx, each), favor=each.id) for each in unnamed])]


def _label(ctx: Context, favor: Favor) -> str:
    source = f"Earned by {ctx.name(favor.earner)}" if favor.earner else "Granted by a GM"
    return f"{source} · {favor.story}" if favor.story else source
