"""Standing and Favors on the sheet. Standings are the party's, so a character has no ties here."""

from bot.cog import Moves
from bot.commands.context import Context
from cogs.favors import carouse, complication, downtime, favor
from cogs.favors.negotiate import negotiate
from rules.favors.complications import Complication
from rules.favors.downtime import must_wait
from rules.favors.favors import usable
from rules.table.cast import Character


def moves_of(ctx: Context, pc: Character) -> Moves:
    outing = [] if must_wait(ctx.draft, pc.id) else [carouse.ask.button("Carouse", character=pc.id)]
    spending = [
        favor.call_in.button("Call in a Favor", character=pc.id),
        favor.know_a_guy.button("Know a Guy", character=pc.id),
    ]
    troubles = [complication.list_.button("Deal with a complication", character=pc.id)]
    return Moves(
        general=[
            *outing,
            *(spending if usable(ctx.draft) else []),
            negotiate.button("Negotiate", character=pc.id),
            *(troubles if ctx.draft.of(Complication, pc.id) else []),
            *([] if outing else [downtime.next_offer(ctx)]),
        ]
    )
