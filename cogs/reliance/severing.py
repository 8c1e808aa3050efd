"""How a severance comes about: the save, the onset, and the GM's giving of it."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import Number, Pick, Text
from bot.messages.cards import Button, Card, Colour, Control, Form, Menu, RefusalWithButtons
from bot.messages.pages import MENU, ROW
from bot.messages.text import bold, counted, dice, die, shorten, signed
from cogs.reliance.cards import due_words
from cogs.reliance.groups import strain
from cogs.reliance.lookup import own
from cogs.reliance.motivations import rename
from rules.core.fields import MAX_NAME
from rules.core.names import part_matches, whole_matches
from rules.core.refusal import Refusal
from rules.reliance import severances as rules
from rules.reliance.invoking import MAX_MODIFIER
from rules.reliance.motivations import D20, Kind, Motivation, Severance, check_motivation
from rules.reliance.severances import ONSET_SIDES, SAVE_DC, TABLE, SeveranceDue
from rules.table.campaign import Gm
from rules.table.cast import Character

_KIND = Pick("Minor is the lesser severance, and major the greater")
_WORDS = Text(
    "Write a new motivation, or name an existing one to strain",
    MAX_NAME,
    examples=lambda ctx: [each.name for each in own(ctx) if not each.severance],
)
RolledD20 = Annotated[str | None, Text("The face of your real d20")]


def gms_to_tell(ctx: Context) -> list[str]:
    return [gm.user for gm in ctx.draft.all(Gm) if gm.user != ctx.user.id]


def fall_due(ctx: Context, pc: Character, kind: Kind, days: int = 0) -> SeveranceDue:
    rules.check_room(ctx.draft.of(SeveranceDue, pc.id))
    due = ctx.draft.put(SeveranceDue(pc.id, ctx.draft.new_id(), kind, days))
    when = f"in {counted(days, 'day')}" if days else "at once"
    ctx.record(f"$pc faced a {kind.degree} severance, due {when}.", pc=pc)
    return due


def due_controls(ctx: Context, waiting: Sequence[SeveranceDue]) -> list[Control]:
    """The GM's answers to each severance, as buttons if there is only one."""
    answers = {"Roll": roll_due, "Write": write_due, "Waive": waive}
    if len(waiting) == 1:
        (due,) = waiting
        return [each.button(f"GM: {verb.lower()} it", character=due.pc, due=due.id) for verb, each in answers.items()]
    buttons = [
        each.button(f"{verb} {shorten(ctx.name(due.pc), 30)}'s: {due_words(due)}", character=due.pc, due=due.id)
        for due in waiting[: MENU // len(answers)]
        for verb, each in answers.items()
    ]
    return [Menu("GM: severances", buttons)] if buttons else []


@strain.command(Access.TABLE)
def save(
    ctx: Context,
    character: Playing,
    kind: Annotated[Kind, Pick("Minor is DC 18, and major DC 24 (minor if left out)")] = Kind.MINOR,
    modifier: Annotated[int, Number("Your Will bonus, with any Reliance Die", -MAX_MODIFIER, MAX_MODIFIER)] = 0,
    rolled: RolledD20 = None,
    onset: Annotated[int | None, Number("The face of your real d4, used on a failure", 1, ONSET_SIDES)] = None,
) -> Card:
    """Make a Will save against a severance that damage did not cause."""
    rules.check_room(ctx.draft.of(SeveranceDue, character.id))
    if onset and not rolled:
        raise Refusal("A real d4 for the onset goes with a real d20. Type in both, or leave it out.")
    (face,) = ctx.draft.roll(1, D20, rolled)
    total, resisted = face + modifier, rules.resists(kind, face, modifier)
    verb = "resisted" if resisted else "failed to resist"
    natural = f", a natural {face}" if face in (1, D20) else ""
    ctx.record(f"$pc {verb} a {kind.degree} severance: {total} against DC {SAVE_DC[kind]}{natural}.", pc=character)
    title = f"{character.name}'s Will save"
    sums = f"{die(face, D20)} (d20) {signed(modifier)} = **{total}** against DC {SAVE_DC[kind]}{natural}"
    if resisted:
        return Card(title, [sums, f"**Success.** The {kind.degree} severance does not take hold."], colour=Colour.GOOD)
    (days,) = ctx.draft.roll(1, ONSET_SIDES, str(onset) if onset else None)
    due = fall_due(ctx, character, kind, days)
    onset_line = f"Onset: {die(days, ONSET_SIDES)} (d4) in days. Each rest counts as one."
    return Card(title, [sums, f"**Failure:** {due_words(due)}.", onset_line], due_controls(ctx, [due]), Colour.BAD)


@strain.command(Access.GM)
def sever(
    ctx: Context,
    character: Playing,
    kind: Annotated[Kind, _KIND],
    motivation: Annotated[str | None, _WORDS] = None,
    rolled: RolledD20 = None,
) -> Card:
    """Give a character a Strained Motivation: rolled on the table, written, or one of their own."""
    if motivation and rolled:
        raise Refusal("Give either a motivation or a roll on the table, not both.")
    due = rules.soonest(ctx.draft.of(SeveranceDue, character.id), kind)
    if due and due.days:
        _ask_about_onset(ctx, due, motivation, rolled)
    elif due:
        ctx.draft.drop(due)
    return _written(ctx, character, kind, motivation) if motivation else _rolled(ctx, character, kind, rolled)


def _ask_about_onset(ctx: Context, due: SeveranceDue, motivation: str | None, rolled: str | None) -> None:
    """Go on only if the GM means a second severance, besides the one whose onset is running."""
    question = f"For {ctx.name(due.pc)}, {due_words(due)}. Is this that one, or another?"
    if not ctx.has_confirmed(question):
        which = {"character": due.pc, "due": due.id}
        now = write_due.call(motivation=motivation, **which) if motivation else roll_due.call(rolled=rolled, **which)
        raise RefusalWithButtons(
            question, Button("Give that one now", now).primary().once(), ctx.confirming(question, "Give another")
        )


@control("strain.roll-due", Access.GM)
def roll_due(ctx: Context, character: Playing, due: int, rolled: RolledD20 = None) -> Card:
    return _rolled(ctx, character, _taken(ctx, character, due), rolled)


@control("strain.write-due", Access.GM)
def write_due(
    ctx: Context, character: Playing, due: int, motivation: Annotated[str | None, _WORDS] = None
) -> Card | Form:
    if motivation is None:
        title = f"A {_waiting(ctx, character, due).kind} Strained Motivation"
        return Form(title, ctx.again(), [_WORDS.field("motivation", str)])
    return _written(ctx, character, _taken(ctx, character, due), motivation)


@control("strain.waive", Access.GM)
def waive(ctx: Context, character: Playing, due: int) -> Card:
    kind = _taken(ctx, character, due)
    return Card(lines=[ctx.tell(f"$pc was spared a {kind.degree} severance.", pc=character)], colour=Colour.QUIET)


def _waiting(ctx: Context, pc: Character, due: int) -> SeveranceDue:
    if found := ctx.draft.find(SeveranceDue, pc.id, due):
        return found
    raise Refusal("That severance has already been given or waived.")


def _taken(ctx: Context, pc: Character, due: int) -> Kind:
    found = _waiting(ctx, pc, due)
    ctx.draft.drop(found)
    return found.kind


def _rolled(ctx: Context, pc: Character, kind: Kind, rolled: str | None) -> Card:
    rows = rules.open_rows(ctx.draft.of(Motivation, pc.id))
    if not rows:
        raise Refusal(f"{pc.name} already has every motivation on the table. Write one instead.")
    faces = ctx.draft.roll(1, D20, rolled)
    while (row := faces[-1]) not in rows:
        if rolled:
            raise Refusal(f"{pc.name} already has the table's {row}, “{TABLE[row - 1]}”. Roll again.")
        faces += ctx.draft.roll(1, D20)
    made = Motivation(pc.id, ctx.draft.new_id(), TABLE[row - 1], kind, severance=Severance(row=row))
    return _give(
        ctx, pc, made, f"On the table: {dice(faces, D20)} (d20{', repeats rerolled' if len(faces) > 1 else ''})"
    )


def _written(ctx: Context, pc: Character, kind: Kind, words: str) -> Card:
    held = ctx.draft.of(Motivation, pc.id)
    if found := whole_matches(words, [each.name for each in held]):
        return _give(ctx, pc, rules.converted(held[found[0]], kind))
    names = [each.name for each in held if each.kind is kind and not each.severance]
    question = f"“{words}” is part of a motivation that {pc.name} has. Which do you mean?"
    if (meant := [names[index] for index in part_matches(words, names)]) and not ctx.has_confirmed(question):
        existing = [
            Button(f"Strain “{name}”", replace(ctx.again(motivation=name), confirmed=ctx.call.confirmed)).once()
            for name in meant[: ROW - 1]
        ]
        raise RefusalWithButtons(question, *existing, ctx.confirming(question, f"Write “{words}” as new"))
    return _give(ctx, pc, Motivation(pc.id, ctx.draft.new_id(), words, kind, severance=Severance()))


def _give(ctx: Context, pc: Character, motivation: Motivation, *how: str) -> Card:
    check_motivation(motivation, ctx.draft.of(Motivation, pc.id))
    ctx.draft.put(motivation)
    kind = motivation.kind
    ctx.record(f"$pc suffered a {kind.degree} severance: $motivation.", pc=pc, motivation=motivation.name)
    weakness = f"When they act against it, the GM or another character may `/strain exploit` it for −1d{kind.sides}."
    lines = [*how, f"💢 {bold(motivation.name)} is a {kind} Strained Motivation.", weakness]
    reword = rename.button("GM: reword it", character=pc.id, motivation=motivation.id)
    return Card(f"{pc.name} suffers a {kind.degree} severance", lines, [reword], Colour.BAD)
