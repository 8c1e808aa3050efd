"""/bond declare, and the GM's approval of a later bond."""

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.messages.cards import Button, Call, Card, Colour, Form, RefusalWithButtons, with_buttons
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


def check_offering_others(ctx: Context, pc: Character, slot: Slot, target: Figure) -> None:
    """Refuse a taken slot or target with buttons that keep the rest of what was typed."""
    untargeted = {name: value for name, value in ctx.again().options.items() if name != "target"}
    with with_buttons(Button("Pick someone else", Call(ctx.call.action, untargeted, once=True))):
        check_target(ctx, pc.id, target.id)
    others = [each for each in slots.free_slots(ctx.draft, pc.id) if each is not slot]
    with with_buttons(*(Button(f"As {each}", ctx.again(slot=each)).once() for each in others)):
        check_slot(ctx, pc.id, slot)


@bond.command(Access.TABLE, form="New bond")
def declare(ctx: Context, character: Playing, slot: AnySlot, target: NewTarget, description: Description) -> Card:
    """Say what someone is to your character. They get no say in it."""
    if not slots.free_slots(ctx.draft, character.id):
        raise Refusal(f"All five of {character.name}'s slots are filled. Free one with `/bond end`.")
    if not slots.has_room(ctx.draft, character.id):
        ready = Call("character ready", {"character": character.id, "mechanic": MECHANIC}, once=True)
        raise RefusalWithButtons(
            f"A new character has at most three bonds. After creation, a GM can approve more, each at {LATER_VALUE}%.",
            Button("Finish creation", ready),
        )
    check_offering_others(ctx, character, slot, target)
    made = Bond(character.id, target.id, slot, description, slots.starting_value(ctx.draft, character.id, slot))
    needs_approval = not (ctx.is_gm or in_creation(ctx.draft, character.id, MECHANIC))
    card = (_requested if needs_approval else _declared)(ctx, character, target, made)
    pass_on(ctx, character)
    return card


@control("bond.form", Access.TABLE)
def declare_by_form(ctx: Context, character: Playing) -> Form:
    return declaration_form(ctx, character)


def start_bond(ctx: Context, made: Bond) -> Card:
    """Keep a bond whose slot and target have been checked."""
    ctx.draft.put(made)
    closed = slots.requests_closed_by(ctx.draft, made)
    ctx.draft.drop(*closed)
    lines = [*quoted(made.description), gauge(made.value, made.value)]
    lines += (
        f"That closes the request for {whose(ctx, each.bond)}." for each in closed if not each.is_granted_by(made)
    )
    return Card(title(ctx, made), lines, colour=Colour.GOOD)


def _ask_before_replacing(ctx: Context, request: BondRequest) -> None:
    if ctx.call.amends:  # The slip that this corrects has asked already.
        return
    ctx.confirm(
        f"{ctx.name(request.pc)}'s request for {ctx.name(request.target)} as their {request.slot} "
        f"still waits for a GM: “{request.description}”. This would replace it.",
        "Replace it",
        review.button("See the one that waits", request=request.id),
    )


def _declared(ctx: Context, pc: Character, target: Figure, made: Bond) -> Card:
    for request in slots.requests_closed_by(ctx.draft, made):
        if not request.is_granted_by(made):
            _ask_before_replacing(ctx, request)
    card = start_bond(ctx, made)
    words = f"$pc declared $target their {made.slot}, at {made.value}%: $description"
    ctx.record(words, pc=pc, target=target, description=made.description)
    if in_creation(ctx.draft, pc.id, MECHANIC):
        ctx.draft.put(creation_entered(ctx.draft, pc.id, MECHANIC))
        meter = METERS[made.slot]
        card.footer = f"Follows {ABILITIES[meter][0]} ({meter} meter) until creation ends"
        if slots.has_room(ctx.draft, pc.id):
            card.controls = [declare_by_form.button("Declare another", character=pc.id)]
            if not any(ctx.draft.find(Character, each.target) for each in bonds_of(ctx.draft, pc.id).values()):
                card.lines = [*card.lines, "A bond with another player character would tie you into the cabal."]
    return card


def _requested(ctx: Context, pc: Character, target: Figure, wanted: Bond) -> Card:
    earlier = ctx.draft.find(BondRequest, pc.id, wanted.slot)
    if earlier and earlier.bond == wanted:
        raise RefusalWithButtons(
            "That request is already waiting for a GM.", review.button("See it", request=earlier.id)
        )
    if earlier:
        _ask_before_replacing(ctx, earlier)
    request = ctx.draft.put(BondRequest(ctx.draft.new_id(), pc.id, target.id, wanted.slot, wanted.description))
    words = f"$pc asked for $target as their {wanted.slot}: $description"
    ctx.record(words, pc=pc, target=target, description=wanted.description)
    card = _request_card(ctx, request)
    card.pings = gms(ctx)
    return card


def _request_card(ctx: Context, request: BondRequest) -> Card:
    lines = [
        whose(ctx, request.bond),
        *quoted(request.description),
        f"If a GM approves, it starts at **{LATER_VALUE}%**.",
    ]
    controls = [
        approve.button("Approve", request=request.id).primary().once(),
        decline.button("Decline", request=request.id).once(),
        withdraw.button("Withdraw", request=request.id).once(),
    ]
    return Card(f"{ctx.name(request.pc)} asks for a new bond", lines, controls, Colour.MIXED)


def _open_request(ctx: Context, wanted: int) -> BondRequest:
    if request := slots.open_request(ctx.draft, wanted):
        return request
    raise Refusal("That request has been answered, withdrawn or replaced. See `/bond list`.")


def _close(ctx: Context, request: BondRequest, words: str) -> str:
    ctx.draft.drop(request)
    pc, target = ends(ctx, request.bond)
    return ctx.tell(words, user=ctx.user, pc=pc, target=target)


@control("bond.review", Access.TABLE)
def review(ctx: Context, request: int) -> Card:
    """A request again, for when its post has scrolled away."""
    return _request_card(ctx, _open_request(ctx, request))


@control("bond.approve", Access.GM)
def approve(ctx: Context, request: int) -> Card:
    asked = _open_request(ctx, request)
    check_vacant(ctx, asked.bond)
    _close(ctx, asked, f"$user approved $target as $pc's {asked.slot}, at {LATER_VALUE}%.")
    card = start_bond(ctx, asked.bond)
    card.lines = [*card.lines, f"Approved by {bold(ctx.user.name)}."]
    return card


@control("bond.decline", Access.GM)
def decline(ctx: Context, request: int) -> Card:
    asked = _open_request(ctx, request)
    return Card(lines=[_close(ctx, asked, f"$user declined $target as $pc's {asked.slot}.")], colour=Colour.QUIET)


@control("bond.withdraw", Access.TABLE)
def withdraw(ctx: Context, request: int) -> Card:
    asked = _open_request(ctx, request)
    ctx.play(ctx.draft.get(Character, asked.pc))
    told = _close(ctx, asked, f"$pc withdrew the request for $target as their {asked.slot}.")
    return Card(lines=[told], colour=Colour.QUIET)
