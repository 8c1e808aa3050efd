"""/meter"""

from collections.abc import Mapping
from typing import Annotated

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import Group, control
from bot.actions.lookup import Playing, Watching
from bot.actions.options import Number, Pick, whole_number
from bot.messages.cards import Button, Card, Field, Form
from cogs.bonds.cards import meter_line, whose
from cogs.bonds.declaring import declare_by_form
from rules.bonds import MECHANIC
from rules.bonds.meters import ABILITIES, MAX_HARDENED, MIN_HARDENED, Meter, Notches, notches
from rules.bonds.slots import METERS, Bond, bonds_of, followed, follower, has_room
from rules.core.refusal import Refusal
from rules.table.cast import Character
from rules.table.creation import creation_entered, in_creation

meter = Group("meter", "The five shock meters, which set abilities and the first bonds")


def meters_of(act: Act, pc: Character) -> list[str]:
    every = (notches(act.ledger, pc.id, each) for each in Meter)
    return [meter_line(each, each) for each in every]


def form_button(pc: Character) -> Button:
    return fill_in.button("Set meters", character=pc.id)


def _follow(act: Act, before: Notches, after: Notches) -> list[str]:
    """Move the bond that follows a meter, unless this action has already placed it."""
    held = follower(act.ledger, after.pc, after.meter)
    if not held or (Bond, held.key) in act.changes:
        return []
    moved = act.put(followed(held, before, after))
    return [f"↳ {whose(act, held)}: {held.value}% → **{moved.value}%**"] if moved != held else []


def _notched(act: Act, pc: Character, hardened: Mapping[Meter, int]) -> Card:
    new, lines = in_creation(act.ledger, pc.id, MECHANIC), []
    for each, count in hardened.items():
        before, after = notches(act.ledger, pc.id, each), Notches(pc.id, each, count)
        if before != after:
            act.put(after)
            act.record(f"$pc set the {each} meter: {before.hardened} → {count} hardened.", pc=pc)
            lines += [meter_line(before, after), *_follow(act, before, after)]
    if not lines:
        raise Refusal(f"{pc.name} already has that many hardened notches, so nothing changed.")
    act.put(creation_entered(act.ledger, pc.id, MECHANIC))
    controls = [form_button(pc)]
    if new and has_room(act.ledger, pc.id):
        controls.append(declare_by_form.button("Declare a bond", character=pc.id))
    settled = not new and bonds_of(act.ledger, pc.id)
    return Card(
        f"{pc.name}'s meters", lines, controls, footer="Bonds follow meters only in creation" if settled else ""
    )


@meter.command(Access.TABLE)
def set_(
    act: Act,
    character: Playing,
    meter: Annotated[Meter, Pick("Which meter")],
    hardened: Annotated[int, Number("How many hardened notches it has", MIN_HARDENED, MAX_HARDENED)],
) -> Card:
    """Set a meter's hardened notches. In creation, its bond follows."""
    return _notched(act, character, {meter: hardened})


@control("meter.form", Access.TABLE)
def fill_in(act: Act, character: Playing, answers: dict[str, str] | None = None) -> Card | Form:
    """All five at once."""
    if answers:
        typed = {each: answers.get(each, "") for each in Meter}
        counts = {each: whole_number(text, each, MIN_HARDENED, MAX_HARDENED) for each, text in typed.items()}
        return _notched(act, character, counts)
    fields = [
        Field(
            each.value,
            each.value,
            value=str(notches(act.ledger, character.id, each).hardened),
            hint=f"Sets {' and '.join(ABILITIES[each])}, and in creation your {slot}",
            choices=[str(count) for count in range(MIN_HARDENED, MAX_HARDENED + 1)],
        )
        for slot, each in METERS.items()
    ]
    return Form(f"Hardened notches: {character.name}", act.again(), fields)


@meter.command(Access.TABLE)
def show(act: Act, character: Watching) -> Card:
    """See a character's meters and abilities."""
    return meters_card(act, character)


def meters_card(act: Act, character: Character) -> Card:
    controls = [form_button(character)] if act.is_gm or character.player == act.user.id else []
    return Card(f"{character.name}'s meters", meters_of(act, character), controls, shareable=True)
