"""/reliance rest"""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.lookup import PlayingIfNamed, acting, crew
from bot.commands.options import Flag
from bot.messages.cards import Card, Colour, Control
from bot.messages.text import bold, counted
from cogs.reliance.cards import due_words, keep
from cogs.reliance.damage import scored_holdings
from cogs.reliance.groups import reliance
from cogs.reliance.placing import can_repeat, next_steps, place, repeat
from cogs.reliance.severing import due_controls, gms_to_tell
from rules.core.refusal import Refusal
from rules.reliance.invoking import Reroll
from rules.reliance.points import Holdings, holdings_of, rested
from rules.reliance.severances import SeveranceDue, a_day_later
from rules.reliance.waits import Wait
from rules.table.cast import Character


@reliance.command(Access.TABLE)
def rest(
    ctx: Context,
    everyone: Annotated[bool, Flag("Rest the whole party (GM only)")] = False,
    character: PlayingIfNamed = None,
) -> Card:
    """Rest for eight hours: lose your unspent points, and gain as many as your Strain Score."""
    if not everyone:
        pc = character or acting(ctx)
        lines = _rest(ctx, pc, scored_holdings(ctx, pc))
        return _card(ctx, f"{pc.name} rests", lines, next_steps(holdings_of(ctx.draft, pc.id)))
    if not ctx.is_gm:
        raise Refusal("Only a GM can rest everyone. Leave that out to rest your own character.")
    if character:
        raise Refusal("Rest either everyone or one character, not both.")
    party = [(pc, held) for pc in crew(ctx) if (held := holdings_of(ctx.draft, pc.id)).strain.score]
    if not party:
        raise Refusal("Nobody has a Strain Score yet. Type them in with `/strain score`.")
    lines = [line for pc, held in party for line in _rest(ctx, pc, held)]
    repeatable = any(can_repeat(holdings_of(ctx.draft, pc.id)) for pc, _ in party)
    again = [repeat.button("Same as last time", all_to_place=True).primary()] if repeatable else []
    return _card(ctx, "The party rests", lines, [*again, place.button("Place points")])


def _rest(ctx: Context, pc: Character, before: Holdings) -> list[str]:
    after = rested(before)
    keep(ctx, before, after)
    ctx.draft.drop(*ctx.draft.of(Wait, pc.id), *ctx.draft.of(Reroll, pc.id))
    gained = counted(after.total, "Reliance Point")
    ctx.record(f"$pc rested: {before.total} unspent → {gained}.", pc=pc)
    onsets = [ctx.draft.put(a_day_later(due)) for due in ctx.draft.of(SeveranceDue, pc.id) if due.days]
    return [
        f"{bold(pc.name)}: {before.total} → **{after.total}** points, all to place",
        *(f"⚠️ For {bold(pc.name)}, {due_words(due)}." for due in onsets),
    ]


def _card(ctx: Context, title: str, lines: list[str], controls: list[Control]) -> Card:
    changed = (change.after for change in ctx.draft.changes.values())
    fallen_due = [each for each in changed if isinstance(each, SeveranceDue) and not each.days]
    pings = gms_to_tell(ctx) if fallen_due else []
    return Card(title, lines, [*controls, *due_controls(ctx, fallen_due)], Colour.GOOD, pings=pings)
