"""Life with a Strained Motivation: exploiting it, dormancy, waking and cure."""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.lookup import NO_SUCH_PC, Among, PlayingIfNamed, acting, crew
from bot.commands.options import Text
from bot.messages.cards import Card, Colour
from bot.messages.text import bold, counted, die, signed
from cogs.reliance.cards import dormancy_line, keep
from cogs.reliance.groups import strain
from cogs.reliance.lookup import AnySevered, Targets
from cogs.reliance.rounds import check_waits
from rules.core.refusal import Refusal
from rules.reliance.motivations import Motivation
from rules.reliance.points import holdings_of
from rules.reliance.severances import cured, penalty_sides, with_dormancy
from rules.reliance.waits import Bar, clock_of, wait_for
from rules.table.cast import Character


@strain.command(Access.TABLE)
def exploit(
    ctx: Context,
    target: Annotated[Character, Among("Who is about to act against it", crew, NO_SUCH_PC)],
    motivation: Targets,
    rolled: Annotated[str | None, Text("The face of your real penalty die")] = None,
    character: PlayingIfNamed = None,
) -> Card:
    """Turn someone's Strained Motivation against them, before they roll."""
    exploiter = character or (None if ctx.is_gm else acting(ctx))
    if exploiter == target:
        raise Refusal(
            f"Only the GM or another character can exploit {target.name}'s motivation. See `/reliance invoke`."
        )
    sides = penalty_sides(motivation)
    check_waits(ctx, motivation, Bar.GUARDED, Bar.EXPLOITED)
    (face,) = ctx.draft.roll(1, sides, rolled)
    clock = clock_of(ctx.draft)
    wait = ctx.draft.put(wait_for(clock, motivation, Bar.EXPLOITED))
    words = f"$who exploited $motivation against $pc: {signed(-face)}."
    ctx.record(words, who=exploiter or ctx.user, pc=target, motivation=motivation.name)
    lines = [
        f"Penalty: {die(face, sides)} (d{sides})",
        f"{bold(target.name)} takes **{signed(-face)}** on the d20 that they are about to roll against it.",
        f"It can be exploited again in round {wait.until}.",
    ]
    title = f"{exploiter.name if exploiter else 'The GM'} exploits “{motivation.name}”"
    return Card(title, lines, colour=Colour.BAD, footer=f"Round {clock.round}")


# In these three, `character` only narrows the search, and so is read first.


@strain.command(Access.GM)
def dormant(ctx: Context, *, character: PlayingIfNamed = None, motivation: AnySevered) -> Card:
    """Make a severance dormant, whatever the strain damage."""
    return _set_dormancy(ctx, motivation.motivation, dormant=True)


@strain.command(Access.GM)
def wake(ctx: Context, *, character: PlayingIfNamed = None, motivation: AnySevered) -> Card:
    """Wake a dormant severance, whatever the strain damage."""
    return _set_dormancy(ctx, motivation.motivation, dormant=False)


@strain.command(Access.GM)
def cure(ctx: Context, *, character: PlayingIfNamed = None, motivation: AnySevered) -> Card:
    """End a severance for good."""
    ended = motivation.motivation
    held = holdings_of(ctx.draft, ended.pc)
    moved = keep(ctx, held, cured(held, ended))
    told = ctx.tell("$pc was cured of the severance $motivation.", pc=_owner(ctx, ended), motivation=ended.name)
    if ctx.draft.find(Motivation, *ended.key):
        fate = "It is an ordinary motivation again."
    else:
        fate = f"The motivation is gone, with its {counted(ended.points, 'point')}." if ended.points else "It is gone."
    return Card(lines=[told, fate, *moved], colour=Colour.GOOD)


def _owner(ctx: Context, motivation: Motivation) -> Character:
    pc = ctx.draft.get(Character, motivation.pc)
    ctx.play(pc)
    return pc


def _set_dormancy(ctx: Context, before: Motivation, *, dormant: bool) -> Card:
    after, state = with_dormancy(before, dormant=dormant), "dormant" if dormant else "active"
    if after == before:
        raise Refusal(f"“{before.name}” is already {state}.")
    ctx.draft.put(after)
    pc = _owner(ctx, before)
    ctx.record(f"$pc's severance became {state}: $motivation.", pc=pc, motivation=before.name)
    return Card(f"{pc.name}'s severance", [dormancy_line(after)], colour=Colour.QUIET if dormant else Colour.BAD)
