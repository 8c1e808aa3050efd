"""/reliance invoke, and Desperate Dedication's reroll."""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import Number, Pick, Text
from bot.messages.cards import Card, Colour, Field, Form, with_buttons
from bot.messages.text import die, signed
from cogs.reliance.cards import change, getting_points, keep
from cogs.reliance.groups import reliance
from cogs.reliance.lookup import Own
from cogs.reliance.placing import next_steps
from cogs.reliance.rounds import check_waits, onward
from rules.core.refusal import Refusal
from rules.reliance import invoking as rules
from rules.reliance.feats import TERMS, Use, feats_of
from rules.reliance.invoking import MAX_MODIFIER, Purpose, Reroll
from rules.reliance.motivations import D20, Motivation
from rules.reliance.points import holdings_of, spent
from rules.reliance.waits import Bar, Wait, clock_of
from rules.table.cast import Character

EFFECTS = {
    Use.SKILL_CHECK: "**{:+}** to the skill check.",
    Use.ATTACK: "**{:+}** to the attack roll.",
    Use.SAVING_THROW: "**{:+}** to the saving throw.",
    Use.HEALING: "**{:+}** to what your magic or class power heals, for one creature.",
    Use.CHANNEL_ENERGY: "Channel Energy, **without spending a use** of it.",
    Use.INSPIRATION: "Inspiration, **without spending a use** of it.",
    Use.TEMPORARY_HIT_POINTS: "Temporary hit points: **{}**, for 1 round. This is a free action.",
    Use.SPELL_RESISTANCE: "**{:+}** to the caster level check against spell resistance.",
    Use.SPELL_POINTS: "Temporary spell points: **{}**, for 1 round. This works only with 0 spell points left.",
}
WAITS = {Bar.LOCKED: "It can be invoked again in round {}.", Bar.GUARDED: "Nobody can exploit it until round {}."}

RolledDie = Annotated[str | None, Text("The face of your real Reliance Die")]


@reliance.command(Access.TABLE)
def invoke(
    ctx: Context,
    character: Playing,
    motivation: Own,
    use: Annotated[Use, Pick("What for (a skill check if left out). All but that and attack need a feat")] = (
        Use.SKILL_CHECK
    ),
    d20: Annotated[int | None, Number("The d20 that you have already rolled, for a total", 1, D20)] = None,
    modifier: Annotated[int, Number("Your bonus on that roll", -MAX_MODIFIER, MAX_MODIFIER)] = 0,
    rolled: RolledDie = None,
) -> Card:
    """Spend 3 points from a motivation to add its Reliance Die to a roll."""
    purpose, terms, feats = Purpose(use, d20, modifier), TERMS[use], feats_of(ctx.draft, character.id)
    rules.check_purpose(purpose, feats)
    if rolled and not terms.rolls:
        raise Refusal(f"Invoking for {use} rolls no die. Leave out what you rolled.")
    before = holdings_of(ctx.draft, character.id)
    with with_buttons(*next_steps(before), *getting_points(before)):
        after = spent(before, motivation, terms.cost)
    check_waits(ctx, motivation, Bar.INVOKED, Bar.LOCKED)

    keep(ctx, before, after)
    clock = clock_of(ctx.draft)
    waits = [ctx.draft.put(wait) for wait in rules.waits_after(clock, motivation, use)]
    ctx.draft.drop(*ctx.draft.of(Reroll, character.id))
    words, lines, buttons = f"$pc invoked $motivation ({use})", [EFFECTS[use]], [onward(ctx)]
    if terms.rolls:
        sides, rerolled = rules.reliance_die(motivation, feats)
        (face,) = ctx.draft.roll(1, sides, rolled)
        words, lines = f"{words}: {_outcome(purpose, face)}", _result(ctx, character, purpose, sides, face)
        if face in rerolled:
            offer = ctx.draft.put(
                Reroll(character.id, ctx.draft.new_id(), clock.session, motivation.id, purpose, sides, face)
            )
            lines.append("Desperate Dedication allows one reroll.")
            button = reroll.button(f"Reroll the {face}", character=character.id, offer=offer.id, typed=bool(rolled))
            buttons.insert(0, button.primary().once())
    ctx.record(f"{words}.", pc=character, motivation=motivation.name)
    lines += [f"Points: {change(motivation.points, motivation.points - terms.cost)}", *_waits(waits)]
    footer = f"Round {clock.round}" + (f" · {terms.feat}" if terms.feat else "")
    return Card(f"{character.name} invokes “{motivation.name}”", lines, buttons, Colour.GOOD, footer)


@control("reliance.reroll", Access.TABLE)
def reroll(ctx: Context, character: Playing, offer: int, typed: bool, rolled: RolledDie = None) -> Card | Form:
    first = ctx.draft.find(Reroll, character.id)
    motivation = first and ctx.draft.find(Motivation, first.pc, first.motivation)
    if not (first and motivation and first.id == offer and first.session == ctx.session.number):
        raise Refusal("That reroll has been used, or its moment has passed.")
    if typed and ctx.campaign.typed_dice and rolled is None:
        return Form("Desperate Dedication", ctx.again(), [Field("rolled", f"The new face of your d{first.sides}")])
    (face,) = ctx.draft.roll(1, first.sides, rolled)
    ctx.draft.drop(first)
    words = f"$pc rerolled the {first.face} for $motivation ({first.purpose.use}): {_outcome(first.purpose, face)}."
    ctx.record(words, pc=character, motivation=motivation.name)
    lines = [f"This replaces the {die(first.face, first.sides)}."]
    lines += _result(ctx, character, first.purpose, first.sides, face)
    title = f"{character.name} rerolls “{motivation.name}”"
    return Card(title, lines, [onward(ctx)], Colour.GOOD, "Desperate Dedication")


def _outcome(purpose: Purpose, face: int) -> str:
    return f"{signed(face)}, for a total of {purpose.total(face)}" if purpose.d20 else signed(face)


def _result(ctx: Context, pc: Character, purpose: Purpose, sides: int, face: int) -> list[str]:
    thrown, total = f"{die(face, sides)} (d{sides})", purpose.total(face)
    modifier = f" {signed(purpose.modifier)}" if purpose.modifier else ""
    if purpose.d20:
        lines = [f"{purpose.use.capitalize()}: {die(purpose.d20, D20)} (d20){modifier} + {thrown} = **{total}**"]
    else:
        lines = [f"Reliance Die: {thrown}{modifier}", EFFECTS[purpose.use].format(total)]
    if rules.adds_to_damage(purpose.use, feats_of(ctx.draft, pc.id)):
        lines.append(f"Make Them Fall: **{signed(face)}** to the damage.")
    return lines


def _waits(waits: list[Wait]) -> list[str]:
    return [WAITS[wait.bar].format(wait.until) for wait in waits if wait.bar in WAITS]
