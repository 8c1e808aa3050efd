"""Relationship dice."""

from collections.abc import Sequence
from importlib import import_module

from bot.cog import Mechanic, Prompt
from bot.commands.context import Context
from bot.messages.cards import Control
from bot.messages.text import counted, names, percent
from cogs.relationships import report, scores
from cogs.relationships.cards import report_line
from cogs.relationships.guards import GUARDS
from cogs.relationships.reserve import held_line, remind_holders, visible
from cogs.relationships.reserve import reserve as reserve
from cogs.relationships.rolling import call_stragglers, roll_mine
from cogs.relationships.rolling import roll_relationships as roll_relationships
from cogs.session.lifecycle import go_on
from rules.relationships import MECHANIC, rolls
from rules.relationships import reserve as reserves
from rules.relationships.rolls import MEANINGS, Roll, Woven
from rules.relationships.scores import Relationship
from rules.table.cast import Character


class Relationships(Mechanic):
    key = MECHANIC
    title = "Relationship dice"
    emoji = "🎲"
    modules = tuple(
        import_module(f"cogs.relationships.{name}") for name in ("choosing", "report", "reserve", "rolling", "scores")
    )
    guards = GUARDS
    watches = (Roll,)
    primer = (
        "Spend 3 points on up to three NPCs with `/relationship add`: one positive, one negative, one complicated.",
        "At a session's end, `/roll-relationships` rolls a d6 a point. A 6 is aid, and a 5 is aid with a complication.",
        "The GM gets those in private for next session, except for one that you may withhold and `/reserve spend`.",
    )

    def first_steps(self, ctx: Context, pc: Character) -> Sequence[Control]:
        return [scores.add.button("Add a relationship", character=pc.id).primary()]

    def sheet(self, ctx: Context, pc: Character) -> Sequence[str]:
        theirs = reserves.reserve_of(ctx.draft, pc.player)  # A die stays with its player when a PC changes hands.
        held = [each for each in theirs if each.die.roll.pc == pc.id and visible(ctx, each)]
        return [*scores.lines_of(ctx, pc), *(f"In reserve: {held_line(ctx, each)}" for each in held)]

    def odds(self, ctx: Context, pc: Character) -> Sequence[str]:
        count = sum(each.score for each in ctx.draft.of(Relationship, pc.id))
        either, six = rolls.chance_of_any(count, set(MEANINGS)), rolls.chance_of_any(count, {6})
        return (
            [f"**{counted(count, 'die', 'dice')}:** a 5 or 6 {percent(either)} · a 6 {percent(six)}"] if count else []
        )

    def prep(self, ctx: Context, *, private: bool) -> Sequence[str]:
        return [report_line(ctx, die) for die in report.unused(ctx)]

    def prompt(self, ctx: Context) -> Prompt:
        if not ctx.draft.all(Relationship):
            return Prompt()
        number = ctx.session.number
        waiting = rolls.still_to_roll(ctx.draft, number)
        lines = [f"Still to roll: {names(pc.name for pc in waiting)}." if waiting else "Everyone has rolled."]
        held = [each for each in reserves.reserve(ctx.draft) if not each.die.roll.hidden]
        if expiring := [ctx.name(each.die.roll.pc) for each in held if each.last_session == number]:
            lines.append(f"Holding a die that ends with this session: {names(expiring)}.")
        if lasting := [ctx.name(each.die.roll.pc) for each in held if each.last_session > number]:
            lines.append(f"Holding a die for next session: {names(lasting)}.")
        changes = [
            scores.adjust.button("A relationship grew", change=1),
            scores.adjust.button("A relationship faded", change=-1),
            scores.add.button("A new relationship"),
        ]
        return Prompt(lines, [roll_mine.button("Roll", session=number).primary()], changes)

    def has_wrapped_up(self, ctx: Context) -> bool:
        return any(roll.session == ctx.session.number for roll in ctx.draft.all(Roll))

    def session_began(self, ctx: Context) -> None:
        remind_holders(ctx)
        if ctx.call.action == go_on.name:  # It posts no closing prompt.
            call_stragglers(ctx)

    def session_ended(self, ctx: Context) -> None:
        past = [roll for roll in ctx.draft.all(Roll) if reserves.is_history(ctx.draft, roll)]
        ctx.draft.drop(*past)
        ctx.draft.drop(*(tick for tick in ctx.draft.all(Woven) if not ctx.draft.find(Roll, tick.session, tick.pc)))

    def react(self, ctx: Context) -> None:
        report.send_reports(ctx)
