"""What the buttons on NPCs act on, and what a stale press shows."""

from bot.commands.context import Context
from bot.commands.guards import Guard
from bot.messages.cards import Card
from bot.messages.text import bold
from cogs.npc.edit import edit
from cogs.npc.show import show
from rules.core.ledger import Ledger
from rules.table.cast import Npc


def _is_hidden(ledger: Ledger, npc: int, hidden: bool) -> bool | None:
    found = ledger.find(Npc, npc)
    return found.hidden if found else None


def _present(ctx: Context, npc: int) -> Card:
    if not (found := ctx.draft.find(Npc, npc)):
        return Card()
    state = "hidden from" if found.hidden else "known to"
    return Card(lines=[f"{bold(found.name)} is {state} the players."], controls=[show.button("Show", npc=npc)])


GUARDS = {edit: Guard(_is_hidden, _present)}
