"""Reliance."""

from collections.abc import Sequence
from importlib import import_module

from bot.cog import Mechanic, Prompt
from bot.commands.context import Context
from bot.messages.cards import Control
from bot.messages.text import bold, chances, counted, names
from cogs.reliance import groups as groups
from cogs.reliance import motivations
from cogs.reliance import resting as resting
from cogs.reliance import rounds as rounds
from cogs.reliance import strained as strained
from cogs.reliance.cards import due_words, nature
from cogs.reliance.guards import GUARDS
from cogs.reliance.sheet import sheet_lines
from rules.reliance.feats import feats_of
from rules.reliance.invoking import Reroll, reliance_die
from rules.reliance.motivations import Motivation
from rules.reliance.points import holdings_of
from rules.reliance.severances import SeveranceDue
from rules.reliance.waits import Clock, Wait
from rules.table.cast import Character, party


class Reliance(Mechanic):
    key = "reliance"
    title = "Reliance"
    emoji = "🕯️"
    modules = tuple(
        import_module(f"cogs.reliance.{name}")
        for name in (
            "damage",
            "feats",
            "invoking",
            "losing",
            "motivations",
            "placing",
            "resting",
            "rounds",
            "severing",
            "sheet",
            "strained",
        )
    )
    guards = GUARDS
    has_creation = False
    primer = (
        "Say what drives you with `/motivation add`, and type in your `/strain score`.",
        "`/reliance rest` gives that many points to place on your motivations.",
        "`/reliance invoke` spends 3 to add a d4 (minor) or a d8 (major) to a roll. `/round next` moves time on.",
        "`/strain damage` costs you points, and a heavy hit leaves a Strained Motivation that others can exploit.",
    )

    def first_steps(self, ctx: Context, pc: Character) -> Sequence[Control]:
        return [motivations.add.button("Add a motivation", character=pc.id)] if ctx.draft.all(Motivation) else []

    def sheet(self, ctx: Context, pc: Character) -> Sequence[str]:
        return sheet_lines(ctx, pc)

    def odds(self, ctx: Context, pc: Character) -> Sequence[str]:
        feats = feats_of(ctx.draft, pc.id)
        dice = sorted({reliance_die(each, feats) for each in ctx.draft.of(Motivation, pc.id)})
        return [
            f"**d{die.sides}{' with a reroll' if die.rerolled else ''}, at least:** "
            + chances({f"+{least}": die.chance_of(least) for least in range(2, die.sides + 1, 2)})
            for die in dice
        ]

    def prep(self, ctx: Context, *, private: bool) -> Sequence[str]:
        lines: list[str] = []
        for pc in party(ctx.draft):
            held = holdings_of(ctx.draft, pc.id)
            notes = [f"⚠️ {due_words(due)} (`/reliance show`)" for due in ctx.draft.of(SeveranceDue, pc.id)]
            if held.strain.damage:
                notes.append(f"strain damage {held.strain.damage} (Score {held.strain.score})")
            if held.strain.owed:
                notes.append(f"{counted(held.strain.owed, 'point')} still to lose")
            notes += (f"{bold(each.name)} ({nature(each)})" for each in held.motivations if each.severance)
            if notes:
                lines.append(" · ".join([bold(pc.name), *notes]))
        return lines

    def prompt(self, ctx: Context) -> Prompt:
        crew, lines = party(ctx.draft), []
        if owing := [pc.name for pc in crew if holdings_of(ctx.draft, pc.id).strain.owed]:
            lines.append(f"Still to choose which points strain took: {names(owing)}. `/reliance show`")
        if due := [pc.name for pc in crew if any(not each.days for each in ctx.draft.of(SeveranceDue, pc.id))]:
            lines.append(f"A severance is due for {names(due)}. `/strain sever`")
        return Prompt(lines)

    def session_ended(self, ctx: Context) -> None:
        timed: tuple[Clock | Wait | Reroll, ...] = (
            *ctx.draft.all(Clock),
            *ctx.draft.all(Wait),
            *ctx.draft.all(Reroll),
        )
        ctx.draft.drop(*(each for each in timed if each.session < ctx.session.number))
