"""/bond coerce, and its target's choice."""

from typing import Annotated

from msgspec.structs import replace

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import control
from bot.actions.lookup import Playing
from bot.actions.options import Number, Text
from bot.messages.cards import Button, Card, Colour, Field, Form, Offer
from bot.messages.text import bold
from cogs.bonds.cards import gms, quoted, whose
from cogs.bonds.changing import abuse
from cogs.bonds.options import Bonded, bond
from cogs.bonds.using import RolledD100, Shift, roll_on
from rules.bonds.checks import BASE_RANK, MAX_RANK, Coercion, open_coercion
from rules.bonds.slots import Bond
from rules.core.refusal import Refusal
from rules.table.cast import Character, Figure, figure


@bond.command(Access.TABLE)
def coerce(
    act: Act,
    character: Playing,
    target: Bonded,
    demand: Annotated[str, Text("What you want them to do")] = "",
    shift: Shift = 0,
    rolled: RolledD100 = None,
) -> Card:
    """Lean on a bond. If it works, they comply or face a stress check."""
    held = act.ledger.get(Bond, character.id, target.id)
    if earlier := act.ledger.find(Coercion, *held.key):
        _ask_before_replacing(act, earlier)
    result, outcome, card = roll_on(act, held, shift, rolled)
    words = f"$pc tried to coerce $target: {outcome}." + (" $demand" if demand else "")
    act.record(words, pc=character, target=target, demand=demand)
    card.title = f"{character.name} coerces {target.name}"
    card.lines = [*quoted(demand), f"Leaning on {whose(act, held)}", *card.lines]
    if result.succeeds:
        return _with_choice(act, card, act.put(Coercion(act.new_id(), character.id, target.id, demand)))
    card.lines = [*card.lines, f"{bold(target.name)} is unmoved."]
    return card


def _ask_before_replacing(act: Act, earlier: Coercion) -> None:
    demand = f": “{earlier.demand}”" if earlier.demand else ""
    act.confirm(
        f"{act.name(earlier.target)} has yet to answer {act.name(earlier.pc)}'s rank {earlier.rank} coercion{demand}. "
        "If a new one works, it replaces that one.",
        "Coerce again",
        recall.button("See the one that waits", coercion=earlier.id),
    )


def _choices(coercion: Coercion) -> list[Button]:
    # The rank is on the button, so that nobody takes a harder check than the one that they were shown.
    terms = {"coercion": coercion.id, "rank": coercion.rank}
    return [
        answer.button("Comply", complies=True, **terms).primary().once(),
        answer.button(f"Resist (rank {coercion.rank})", complies=False, **terms).danger().once(),
    ]


def _with_choice(act: Act, card: Card, coercion: Coercion) -> Card:
    pc = act.ledger.find(Character, coercion.target)
    added = ", plus whatever the GM adds" if coercion.rank == BASE_RANK else ""
    choice = f"{bold(act.name(coercion.target))} must choose: comply, or face a **rank {coercion.rank}** stress check"
    card.lines = [*card.lines, f"{choice}{added}."]
    card.controls = [*_choices(coercion), set_rank.button("GM: add ranks", coercion=coercion.id).once()]
    if act.events:
        card.pings = [pc.player] if pc and pc.player else gms(act)
    return card


def _unanswered(act: Act, wanted: int) -> tuple[Coercion, Character, Figure]:
    if (coercion := open_coercion(act.ledger, wanted)) and (target := figure(act.ledger, coercion.target)):
        return coercion, act.ledger.get(Character, coercion.pc), target
    raise Refusal("That coercion has been answered, or overtaken by events.")


@control("bond.choice", Access.TABLE)
def recall(act: Act, coercion: int) -> Card:
    """The choice again, for when its post has scrolled away."""
    pressed, _, _ = _unanswered(act, coercion)
    return coercion_card(act, pressed)


def coercion_card(act: Act, coercion: Coercion) -> Card:
    title = f"{act.name(coercion.pc)} coerces {act.name(coercion.target)}"
    return _with_choice(act, Card(title, quoted(coercion.demand)), coercion)


@control("bond.ranks", Access.GM)
def set_rank(
    act: Act, coercion: int, rank: Annotated[int | None, Number("The new rank", BASE_RANK, MAX_RANK)] = None
) -> Card | Form:
    before, pc, target = _unanswered(act, coercion)
    if rank is None:
        hint, ranks = f"Rank {BASE_RANK}, plus what you add for the leverage", range(BASE_RANK, MAX_RANK + 1)
        field = Field("rank", "Rank", str(before.rank), hint, choices=[str(each) for each in ranks])
        return Form(f"Stress check for {target.name}", act.call, [field])
    after = replace(before, rank=rank)
    if after == before:
        raise Refusal(f"That stress check is already rank {before.rank}.")
    words = f"$gm set the stress check for resisting $pc: rank {before.rank} → {after.rank}."
    lines = [*quoted(after.demand), act.tell(words, gm=act.user, pc=pc, target=target)]
    return _with_choice(act, Card(f"{pc.name} coerces {target.name}", lines, colour=Colour.MIXED), act.put(after))


@control("bond.answer", Access.TABLE)
def answer(act: Act, coercion: int, rank: int, complies: bool) -> Card:
    pressed, pc, target = _unanswered(act, coercion)
    if not (act.is_gm or (isinstance(target, Character) and target.player == act.user.id)):
        whose_call = f"{target.name}'s player" if isinstance(target, Character) else "a GM"
        raise Refusal(f"That is {target.name}'s choice, so {whose_call} makes it.")
    if isinstance(target, Character):
        act.play(target)
    if rank != pressed.rank:
        raise Offer(f"The GM has made that stress check rank {pressed.rank}. Choose again.", *_choices(pressed))
    act.drop(pressed)
    words = "$target gave in to $pc." if complies else f"$target resisted $pc, and took a rank {rank} stress check."
    lines = [act.tell(words, pc=pc, target=target), *quoted(pressed.demand)]
    if not complies and isinstance(target, Character):
        lines.append("The GM names the meter. If it hardens, use `/meter set`.")
    cost = abuse.button("That abused the bond", character=pc.id, target=target.id).once()
    return Card(lines=lines, controls=[cost], colour=Colour.MIXED)
