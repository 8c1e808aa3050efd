"""Placing points on motivations: by command, by form, or as last time."""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.lookup import Playing, PlayingIfNamed, choice_of, crew
from bot.commands.options import Number
from bot.messages.cards import Button, Call, Card, Control, Form, RefusalWithButtons, with_buttons
from bot.messages.pages import MENU
from bot.messages.text import counted
from cogs.reliance.cards import keep, nature
from cogs.reliance.groups import reliance
from cogs.reliance.lookup import Own
from cogs.reliance.losing import losing_controls
from cogs.reliance.motivations import add
from cogs.reliance.splits import FORM_FIELDS, read_split, split_buttons, split_field, split_form
from rules.core.refusal import Refusal
from rules.reliance.motivations import MAX_SCORE
from rules.reliance.points import Holdings, Split, check_placeable, holdings_of, placed
from rules.table.cast import Character


def can_repeat(held: Holdings) -> bool:
    return 0 < sum(held.last_split.values()) <= held.strain.unassigned


def next_steps(held: Holdings) -> list[Control]:
    """Whatever stands between a character and spending their points."""
    pc = held.strain.pc
    if held.strain.owed or not held.strain.unassigned:
        return losing_controls(held)
    if not held.motivations:
        return [add.button("Add a motivation", character=pc).primary()]
    again = [repeat.button("Same as last time", character=pc).primary()] if can_repeat(held) else []
    return [*again, *split_buttons(place, "Place points", pc, len(held.motivations))]


def _place(ctx: Context, pc: Character, before: Holdings, split: Split) -> Card:
    after = placed(before, split)
    points = counted(sum(split.values()), "Reliance Point")
    ctx.record(f"$pc placed {points}.", pc=pc)
    invoke = Button("Invoke…", Call("reliance show", {"character": pc.id}))
    return Card(f"{pc.name} places {points}", keep(ctx, before, after), next_steps(after) or [invoke])


def _placer(ctx: Context) -> Character:
    """Whom a button on the party's rest means: the presser's own PC, or for a GM with none to place, anyone."""
    waiting = [pc for pc in crew(ctx) if holdings_of(ctx.draft, pc.id).strain.unassigned]
    mine = [pc for pc in waiting if pc.player == ctx.user.id]
    if len(mine) == 1:
        ctx.picked["character"] = mine[0].id
        return mine[0]
    if not (choices := mine or (waiting if ctx.is_gm else [])):
        raise Refusal("You have no points to place. `/reliance show` says where they are.")
    buttons = [Button(pc.name, ctx.again(character=pc.id)) for pc in choices[: 4 * MENU]]
    raise RefusalWithButtons("For which character?", *choice_of(buttons))


@reliance.command(Access.TABLE)
def assign(
    ctx: Context,
    character: Playing,
    motivation: Own,
    points: Annotated[int, Number("How many to add to it", 1, MAX_SCORE)],
) -> Card:
    """Place unassigned points on a motivation, where they stay until your next rest."""
    held = holdings_of(ctx.draft, character.id)
    with with_buttons(*next_steps(held)):
        return _place(ctx, character, held, {motivation.id: points})


@control("reliance.place", Access.TABLE)
def place(
    ctx: Context, character: PlayingIfNamed = None, part: int | None = None, answers: dict[str, str] | None = None
) -> Card | Form:
    pc = character or _placer(ctx)
    held = holdings_of(ctx.draft, pc.id)
    with with_buttons(*next_steps(held)):
        check_placeable(held)
        if answers is None and part is None and len(held.motivations) > FORM_FIELDS:
            raise Refusal(f"A form holds {FORM_FIELDS} motivations, and {pc.name} has more. Pick which to start with.")
    if answers is not None:
        return _place(ctx, pc, held, read_split(answers, [each.id for each in held.motivations]))
    fields = [
        split_field(
            each.id, each.name, f"{nature(each).capitalize()} · holds {each.points} · last time {each.last_time}"
        )
        for each in held.motivations
    ]
    return split_form(f"Place {counted(held.strain.unassigned, 'point')}: {pc.name}", ctx.again(), fields, part or 0)


@control("reliance.repeat", Access.TABLE)
def repeat(ctx: Context, character: PlayingIfNamed = None, all_to_place: bool = False) -> Card:
    """`all_to_place` is what the party's rest showed. No stamp can hold that, since it differs for each presser."""
    pc = character or _placer(ctx)
    held = holdings_of(ctx.draft, pc.id)
    if all_to_place and any(each.placed for each in held.motivations):
        left = counted(held.strain.unassigned, "point")
        raise RefusalWithButtons(
            f"{pc.name} has placed points since that rest, and has {left} left to place.", *next_steps(held)
        )
    with with_buttons(*next_steps(held)):
        check_placeable(held)
        if not held.last_split:
            raise Refusal(f"{pc.name} has no split from last time that is still to place.")
        return _place(ctx, pc, held, held.last_split)
