"""/relationship"""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import Group
from bot.commands.context import Context
from bot.commands.lookup import Among, AnyNpc, Playing, Watching, playing
from bot.commands.notes import new_note, noted
from bot.commands.options import Number, Pick, Text
from bot.messages.cards import Button, Call, Card, Colour, RefusalWithButtons
from bot.messages.text import counted
from cogs.relationships.cards import relationship_line, unplaced_lines
from rules.core.refusal import Refusal
from rules.relationships import MECHANIC
from rules.relationships import scores as rules
from rules.relationships.scores import Relationship, Type, UnplacedPoints, relationships_of
from rules.table.cast import Character, Npc
from rules.table.creation import creation_entered, in_creation

relationship = Group("relationship", "Your character's relationships with NPCs")


def _related(ctx: Context) -> Sequence[Npc]:
    pc = playing(ctx)
    return [ctx.draft.get(Npc, each.npc) for each in relationships_of(ctx.draft, pc.id)] if pc else []


_NONE = "That character has no relationships yet. Name one with `/relationship add`."
Related = Annotated[Npc, Among("Which relationship", _related, "That character has no relationship with {}.", _NONE)]
_TYPE = Pick("How things stand between you")


def _is_new(ctx: Context, pc: Character) -> bool:
    return in_creation(ctx.draft, pc.id, MECHANIC)


def _place_points(ctx: Context, wanted: Relationship) -> bool:
    """Pay for a relationship with starting points that outlasted the first roll, if they can buy it."""
    points = rules.unplaced(ctx.draft, wanted.pc)
    if after := points and rules.placed(points, wanted, ctx.draft.of(Relationship, wanted.pc)):
        ctx.draft.put(after)
    return bool(after)


def _keep(ctx: Context, pc: Character, kept: Relationship) -> Relationship:
    if not ctx.is_gm and _is_new(ctx, pc):
        rules.check_starting(kept, ctx.draft.of(Relationship, pc.id))
    if _is_new(ctx, pc):  # A GM may have reopened creation, which counts the points afresh.
        ctx.draft.drop(*ctx.draft.of(UnplacedPoints, pc.id))
    ctx.draft.put(creation_entered(ctx.draft, pc.id, MECHANIC))
    return ctx.draft.put(kept)


def lines_of(ctx: Context, pc: Character) -> list[str]:
    return [
        *(relationship_line(ctx, each) for each in relationships_of(ctx.draft, pc.id)),
        *unplaced_lines(ctx, pc.id),
    ]


@relationship.command(Access.TABLE, form="New relationship")
def add(
    ctx: Context,
    character: Playing,
    npc: AnyNpc,
    type: Annotated[Type, _TYPE],
    score: Annotated[int, Number("How many dice it rolls (1 if left out)", 1, rules.MAX_SCORE)] = 1,
    note: Annotated[str | None, Text("Who they are to you")] = None,
) -> Card:
    """Give your character a relationship with an NPC."""
    held = relationships_of(ctx.draft, character.id)
    if any(each.npc == npc.id for each in held):
        raise Refusal(f"{character.name} already has a relationship with {npc.name}. See `/relationship edit`.")
    rules.check_room(held)
    made = Relationship(character.id, npc.id, type, score, held[-1].order + 1 if held else 0, noted(note))
    if not (_place_points(ctx, made) or ctx.is_gm or _is_new(ctx, character)):
        rules.check_later(made, rules.unplaced(ctx.draft, character.id))
    _keep(ctx, character, made)
    ctx.record(f"$pc formed a {type} relationship with $npc, at {score}.", pc=character, npc=npc)
    lines, buttons = [relationship_line(ctx, made), *unplaced_lines(ctx, character.id)], []
    if _is_new(ctx, character):
        if left := rules.points_left([*held, made]):
            lines.append(f"{counted(left, 'starting point')} left.")
            buttons.append(add.button("Add another", character=character.id).primary())
        lines.append("Roll once a session, as it ends.")
        number = ctx.session.number
        first_roll = Call("roll-relationships", {"character": character.id, "session": number})
        buttons.append(Button(f"Roll for session {number}", first_roll))
    return Card(f"{character.name} has a new relationship", lines, buttons)


@relationship.command(Access.TABLE, form="Change a score")
def adjust(
    ctx: Context,
    character: Playing,
    npc: Related,
    change: Annotated[int, Number("1 to raise it, -1 to lower it", -1, 1)],
) -> Card:
    """Raise or lower a relationship's score by a point."""
    before = ctx.draft.get(Relationship, character.id, npc.id)
    if not change:
        raise Refusal("The change is 1 to raise a score, or -1 to lower it.")
    if before.score + change < 1:
        ending = remove.button("End the relationship", character=character.id, npc=npc.id).danger().once()
        raise RefusalWithButtons(f"The relationship with {npc.name} is at 1. Any lower, and it is over.", ending)
    free = _place_points(ctx, rules.adjusted(before, change)) or ctx.is_gm or _is_new(ctx, character)
    after = rules.adjusted(before, change) if free else rules.grown(before, change, ctx.session.number)
    _keep(ctx, character, after)
    ctx.record(f"$pc's relationship with $npc went {before.score} → {after.score}.", pc=character, npc=npc)
    title = f"{character.name}'s relationship {'grows' if change > 0 else 'fades'}"
    return Card(title, [relationship_line(ctx, after, before), *unplaced_lines(ctx, character.id)])


@relationship.command(Access.TABLE)
def edit(
    ctx: Context,
    character: Playing,
    npc: Related,
    type: Annotated[Type | None, _TYPE] = None,
    note: Annotated[str | None, new_note("Who they are to you")] = None,
) -> Card:
    """Change a relationship's type or note."""
    before = ctx.draft.get(Relationship, character.id, npc.id)
    after = replace(before, type=type or before.type, note=noted(note, before.note))
    if after == before:
        raise Refusal("That would change nothing. Give a new type or note.")
    _keep(ctx, character, after)
    what = f"went {before.type} → {after.type}" if after.type != before.type else "had its note changed"
    ctx.record(f"$pc's relationship with $npc {what}.", pc=character, npc=npc)
    return Card(f"{character.name}'s relationship changes", [relationship_line(ctx, after, before)])


@relationship.command(Access.TABLE)
def remove(ctx: Context, character: Playing, npc: Related) -> Card:
    """End a relationship."""
    ended = ctx.draft.get(Relationship, character.id, npc.id)
    ctx.draft.drop(ended)
    told = ctx.tell(f"$pc's {ended.type} relationship with $npc ended.", pc=character, npc=npc)
    return Card(lines=[told], colour=Colour.QUIET)


@relationship.command(Access.TABLE)
def list_(ctx: Context, character: Watching) -> Card:
    """See a character's relationships, in the order that they roll."""
    lines = lines_of(ctx, character) or ["None yet. Name one with `/relationship add`."]
    return Card(f"{character.name}'s relationships", lines, shareable=True)
