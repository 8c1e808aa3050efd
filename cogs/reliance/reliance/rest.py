"""/reliance rest"""

from collections.abc import Sequence
from typing import Annotated

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.lookup import PlayingIfNamed, acting, crew
from bot.commands.options import Flag
from bot.messages.cards import Card, Colour, Control
from bot.messages.text import bold, counted
from cogs.reliance.cards import due_words, with_score_button
from cogs.reliance.reliance.assign import next_steps, place, repeat
from cogs.reliance.reliance.group import reliance
from cogs.reliance.strain.sever import due_controls
from rules.core.refusal import Refusal
from rules.reliance.rest import Rested, rest_party, take_rest


@reliance.command(Access.TABLE)
def rest(
    ctx: Context,
    everyone: Annotated[bool, Flag("Rest the whole party (GM only)")] = False,
    character: PlayingIfNamed = None,
) -> Card:
    """Rest for eight hours: lose your unspent points, and gain as many as your Strain Score."""
    if not everyone:
        with with_score_button():
            result = take_rest(ctx.draft, character or acting(ctx))
        return _tell_rests(ctx, f"{result.pc.name} rests", [result], next_steps(result.after))
    if not ctx.is_gm:
        raise Refusal("Only a GM can rest everyone. Leave that out to rest your own character.")
    if character:
        raise Refusal("Rest either everyone or one character, not both.")
    rests = rest_party(ctx.draft, crew(ctx))
    repeatable = any(each.after.can_repeat for each in rests)
    again = [repeat.button("Same as last time", all_to_place=True).primary()] if repeatable else []
    return _tell_rests(ctx, "The party rests", rests, [*again, place.button("Place points")])


def _tell_rests(ctx: Context, title: str, rests: Sequence[Rested], controls: Sequence[Control]) -> Card:
    lines = []
    for pc, before, after, onsets in rests:
        ctx.record(f"$pc rested: {before.total} unspent → {counted(after.total, 'Reliance Point')}.", pc=pc)
        lines.append(f"{bold(pc.name)}: {before.total} → **{after.total}** points, all to place")
        lines += (f"⚠️ For {bold(pc.name)}, {due_words(due)}." for due in onsets)
    fallen_due = [due for each in rests for due in each.onsets if not due.days]
    pings = ctx.gms_to_ping() if fallen_due else []
    return Card(title, lines, [*controls, *due_controls(ctx, fallen_due)], Colour.GOOD, pings=pings)
