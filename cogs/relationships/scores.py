"""/relationship"""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import Group
from bot.actions.lookup import Among, AnyNpc, Playing, Watching, playing
from bot.actions.notes import new_note, noted
from bot.actions.options import Number, Pick, Text
from bot.messages.cards import Button, Call, Card, Colour, Offer
from bot.messages.text import counted
from cogs.relationships.cards import relationship_line, unplaced_lines
from rules.core.refusal import Refusal
from rules.relationships import MECHANIC
from rules.relationships import scores as rules
from rules.relationships.scores import Relationship, Type, UnplacedPoints, relationships_of
from rules.table.cast import Character, Npc
from rules.table.creation import creation_entered, in_creation

relationship = Group("relationship", "Your character's relationships with NPCs")


def _related(act: Act) -> Sequence[Npc]:
    pc = playing(act)
    return [act.ledger.get(Npc, each.npc) for each in relationships_of(act.ledger, pc.id)] if pc else []


_NONE = "That character has no relationships yet. Name one with `/relationship add`."
Related = Annotated[Npc, Among("Which relationship", _related, "That character has no relationship with {}.", _NONE)]
_TYPE = Pick("How things stand between you")


def _is_new(act: Act, pc: Character) -> bool:
    return in_creation(act.ledger, pc.id, MECHANIC)


def _place_points(act: Act, wanted: Relationship) -> bool:
    """Pay for a relationship with starting points that outlasted the first roll, if they can buy it."""
    points = rules.unplaced(act.ledger, wanted.pc)
    if after := points and rules.placed(points, wanted, act.ledger.of(Relationship, wanted.pc)):
        act.put(after)
    return bool(after)


def _keep(act: Act, pc: Character, kept: Relationship) -> Relationship:
    if not act.is_gm and _is_new(act, pc):
        rules.check_starting(kept, act.ledger.of(Relationship, pc.id))
    if _is_new(act, pc):  # A GM may have reopened creation, which counts the points afresh.
        act.drop(*act.ledger.of(UnplacedPoints, pc.id))
    act.put(creation_entered(act.ledger, pc.id, MECHANIC))
    return act.put(kept)


def lines_of(act: Act, pc: Character) -> list[str]:
    return [
        *(relationship_line(act, each) for each in relationships_of(act.ledger, pc.id)),
        *unplaced_lines(act, pc.id),
    ]


@relationship.command(Access.TABLE, form="New relationship")
def add(
    act: Act,
    character: Playing,
    npc: AnyNpc,
    type: Annotated[Type, _TYPE],
    score: Annotated[int, Number("How many dice it rolls (1 if left out)", 1, rules.MAX_SCORE)] = 1,
    note: Annotated[str | None, Text("Who they are to you")] = None,
) -> Card:
    """Give your character a relationship with an NPC."""
    held = relationships_of(act.ledger, character.id)
    if any(each.npc == npc.id for each in held):
        raise Refusal(f"{character.name} already has a relationship with {npc.name}. See `/relationship edit`.")
    rules.check_room(held)
    made = Relationship(character.id, npc.id, type, score, held[-1].order + 1 if held else 0, noted(note))
    if not (_place_points(act, made) or act.is_gm or _is_new(act, character)):
        rules.check_later(made, rules.unplaced(act.ledger, character.id))
    _keep(act, character, made)
    act.record(f"$pc formed a {type} relationship with $npc, at {score}.", pc=character, npc=npc)
    lines, buttons = [relationship_line(act, made), *unplaced_lines(act, character.id)], []
    if _is_new(act, character):
        if left := rules.points_left([*held, made]):
            lines.append(f"{counted(left, 'starting point')} left.")
            buttons.append(add.button("Add another", character=character.id).primary())
        lines.append("Roll once a session, as it ends.")
        number = act.session.number
        first_roll = Call("roll-relationships", {"character": character.id, "session": number})
        buttons.append(Button(f"Roll for session {number}", first_roll))
    return Card(f"{character.name} has a new relationship", lines, buttons)


@relationship.command(Access.TABLE, form="Change a score")
def adjust(
    act: Act, character: Playing, npc: Related, change: Annotated[int, Number("1 to raise it, -1 to lower it", -1, 1)]
) -> Card:
    """Raise or lower a relationship's score by a point."""
    before = act.ledger.get(Relationship, character.id, npc.id)
    if not change:
        raise Refusal("The change is 1 to raise a score, or -1 to lower it.")
    if before.score + change < 1:
        ending = remove.button("End the relationship", character=character.id, npc=npc.id).danger().once()
        raise Offer(f"The relationship with {npc.name} is at 1. Any lower, and it is over.", ending)
    free = _place_points(act, rules.adjusted(before, change)) or act.is_gm or _is_new(act, character)
    after = rules.adjusted(before, change) if free else rules.grown(before, change, act.session.number)
    _keep(act, character, after)
    act.record(f"$pc's relationship with $npc went {before.score} → {after.score}.", pc=character, npc=npc)
    title = f"{character.name}'s relationship {'grows' if change > 0 else 'fades'}"
    return Card(title, [relationship_line(act, after, before), *unplaced_lines(act, character.id)])


@relationship.command(Access.TABLE)
def edit(
    act: Act,
    character: Playing,
    npc: Related,
    type: Annotated[Type | None, _TYPE] = None,
    note: Annotated[str | None, new_note("Who they are to you")] = None,
) -> Card:
    """Change a relationship's type or note."""
    before = act.ledger.get(Relationship, character.id, npc.id)
    after = replace(before, type=type or before.type, note=noted(note, before.note))
    if after == before:
        raise Refusal("That would change nothing. Give a new type or note.")
    _keep(act, character, after)
    what = f"went {before.type} → {after.type}" if after.type != before.type else "had its note changed"
    act.record(f"$pc's relationship with $npc {what}.", pc=character, npc=npc)
    return Card(f"{character.name}'s relationship changes", [relationship_line(act, after, before)])


@relationship.command(Access.TABLE)
def remove(act: Act, character: Playing, npc: Related) -> Card:
    """End a relationship."""
    ended = act.ledger.get(Relationship, character.id, npc.id)
    act.drop(ended)
    told = act.tell(f"$pc's {ended.type} relationship with $npc ended.", pc=character, npc=npc)
    return Card(lines=[told], colour=Colour.QUIET)


@relationship.command(Access.TABLE)
def list_(act: Act, character: Watching) -> Card:
    """See a character's relationships, in the order that they roll."""
    lines = lines_of(act, character) or ["None yet. Name one with `/relationship add`."]
    return Card(f"{character.name}'s relationships", lines, shareable=True)
