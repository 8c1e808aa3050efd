"""/bond declare, and the GM's approval of a later bond."""

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import control
from bot.actions.lookup import Playing
from bot.messages.cards import Button, Call, Card, Colour, Form, Offer, offering
from bot.messages.text import bold
from cogs.bonds.cards import ends, gauge, gms, quoted, title, whose
from cogs.bonds.options import AnySlot, Description, NewTarget, bond, declaration_form
from cogs.bonds.turns import pass_on
from cogs.bonds.vacancy import check_slot, check_target, check_vacant
from rules.bonds import MECHANIC, slots
from rules.bonds.meters import ABILITIES
from rules.bonds.slots import LATER_VALUE, METERS, Bond, BondRequest, Slot, bonds_of
from rules.core.refusal import Refusal
from rules.table.cast import Character, Figure
from rules.table.creation import creation_entered, in_creation


def check_offering_others(act: Act, pc: Character, slot: Slot, target: Figure) -> None:
    """Refuse a taken slot or target with buttons that keep the rest of what was typed."""
    untargeted = {name: value for name, value in act.again().options.items() if name != "target"}
    with offering(Button("Pick someone else", Call(act.call.action, untargeted, once=True))):
        check_target(act, pc.id, target.id)
    others = [each for each in slots.free_slots(act.ledger, pc.id) if each is not slot]
    with offering(*(Button(f"As {each}", act.again(slot=each)).once() for each in others)):
        check_slot(act, pc.id, slot)


@bond.command(Access.TABLE, form="New bond")
def declare(act: Act, character: Playing, slot: AnySlot, target: NewTarget, description: Description) -> Card:
    """Say what someone is to your character. They get no say in it."""
    if not slots.free_slots(act.ledger, character.id):
        raise Refusal(f"All five of {character.name}'s slots are filled. Free one with `/bond end`.")
    if not slots.has_room(act.ledger, character.id):
        ready = Call("character ready", {"character": character.id, "mechanic": MECHANIC}, once=True)
        raise Offer(
            f"A new character has at most three bonds. After creation, a GM can approve more, each at {LATER_VALUE}%.",
            Button("Finish creation", ready),
        )
    check_offering_others(act, character, slot, target)
    made = Bond(character.id, target.id, slot, description, slots.starting_value(act.ledger, character.id, slot))
    needs_approval = not (act.is_gm or in_creation(act.ledger, character.id, MECHANIC))
    card = (_requested if needs_approval else _declared)(act, character, target, made)
    pass_on(act, character)
    return card


@control("bond.form", Access.TABLE)
def declare_by_form(act: Act, character: Playing) -> Form:
    return declaration_form(act, character)


def start_bond(act: Act, made: Bond) -> Card:
    """Keep a bond whose slot and target have been checked."""
    act.put(made)
    closed = slots.requests_closed_by(act.ledger, made)
    act.drop(*closed)
    lines = [*quoted(made.description), gauge(made.value, made.value)]
    lines += (
        f"That closes the request for {whose(act, each.bond)}." for each in closed if not each.is_granted_by(made)
    )
    return Card(title(act, made), lines, colour=Colour.GOOD)


def _ask_before_replacing(act: Act, request: BondRequest) -> None:
    if act.call.amends:  # The slip that this corrects has asked already.
        return
    act.confirm(
        f"{act.name(request.pc)}'s request for {act.name(request.target)} as their {request.slot} "
        f"still waits for a GM: “{request.description}”. This would replace it.",
        "Replace it",
        review.button("See the one that waits", request=request.id),
    )


def _declared(act: Act, pc: Character, target: Figure, made: Bond) -> Card:
    for request in slots.requests_closed_by(act.ledger, made):
        if not request.is_granted_by(made):
            _ask_before_replacing(act, request)
    card = start_bond(act, made)
    words = f"$pc declared $target their {made.slot}, at {made.value}%: $description"
    act.record(words, pc=pc, target=target, description=made.description)
    if in_creation(act.ledger, pc.id, MECHANIC):
        act.put(creation_entered(act.ledger, pc.id, MECHANIC))
        meter = METERS[made.slot]
        card.footer = f"Follows {ABILITIES[meter][0]} ({meter} meter) until creation ends"
        if slots.has_room(act.ledger, pc.id):
            card.controls = [declare_by_form.button("Declare another", character=pc.id)]
            if not any(act.ledger.find(Character, each.target) for each in bonds_of(act.ledger, pc.id).values()):
                card.lines = [*card.lines, "A bond with another player character would tie you into the cabal."]
    return card


def _requested(act: Act, pc: Character, target: Figure, wanted: Bond) -> Card:
    earlier = act.ledger.find(BondRequest, pc.id, wanted.slot)
    if earlier and earlier.bond == wanted:
        raise Offer("That request is already waiting for a GM.", review.button("See it", request=earlier.id))
    if earlier:
        _ask_before_replacing(act, earlier)
    request = act.put(BondRequest(act.new_id(), pc.id, target.id, wanted.slot, wanted.description))
    words = f"$pc asked for $target as their {wanted.slot}: $description"
    act.record(words, pc=pc, target=target, description=wanted.description)
    card = _request_card(act, request)
    card.pings = gms(act)
    return card


def _request_card(act: Act, request: BondRequest) -> Card:
    lines = [
        whose(act, request.bond),
        *quoted(request.description),
        f"If a GM approves, it starts at **{LATER_VALUE}%**.",
    ]
    controls = [
        approve.button("Approve", request=request.id).primary().once(),
        decline.button("Decline", request=request.id).once(),
        withdraw.button("Withdraw", request=request.id).once(),
    ]
    return Card(f"{act.name(request.pc)} asks for a new bond", lines, controls, Colour.MIXED)


def _open_request(act: Act, wanted: int) -> BondRequest:
    if request := slots.open_request(act.ledger, wanted):
        return request
    raise Refusal("That request has been answered, withdrawn or replaced. See `/bond list`.")


def _close(act: Act, request: BondRequest, words: str) -> str:
    act.drop(request)
    pc, target = ends(act, request.bond)
    return act.tell(words, user=act.user, pc=pc, target=target)


@control("bond.review", Access.TABLE)
def review(act: Act, request: int) -> Card:
    """A request again, for when its post has scrolled away."""
    return _request_card(act, _open_request(act, request))


@control("bond.approve", Access.GM)
def approve(act: Act, request: int) -> Card:
    asked = _open_request(act, request)
    check_vacant(act, asked.bond)
    _close(act, asked, f"$user approved $target as $pc's {asked.slot}, at {LATER_VALUE}%.")
    card = start_bond(act, asked.bond)
    card.lines = [*card.lines, f"Approved by {bold(act.user.name)}."]
    return card


@control("bond.decline", Access.GM)
def decline(act: Act, request: int) -> Card:
    asked = _open_request(act, request)
    return Card(lines=[_close(act, asked, f"$user declined $target as $pc's {asked.slot}.")], colour=Colour.QUIET)


@control("bond.withdraw", Access.TABLE)
def withdraw(act: Act, request: int) -> Card:
    asked = _open_request(act, request)
    act.play(act.ledger.get(Character, asked.pc))
    told = _close(act, asked, f"$pc withdrew the request for $target as their {asked.slot}.")
    return Card(lines=[told], colour=Colour.QUIET)
