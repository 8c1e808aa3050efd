"""/bond coerce, and its target's choice."""

from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import Number, Text
from bot.messages.cards import Button, Card, Colour, Field, Form, RefusalWithButtons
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
    ctx: Context,
    character: Playing,
    target: Bonded,
    demand: Annotated[str, Text("What you want them to do")] = "",
    shift: Shift = 0,
    rolled: RolledD100 = None,
) -> Card:
    """Lean on a bond. If it works, they comply or face a stress check."""
    held = ctx.draft.get(Bond, character.id, target.id)
    if earlier := ctx.draft.find(Coercion, *held.key):
        _ask_before_replacing(ctx, earlier)
    result, outcome, card = roll_on(ctx, held, shift, rolled)
    words = f"$pc tried to coerce $target: {outcome}." + (" $demand" if demand else "")
    ctx.record(words, pc=character, target=target, demand=demand)
    card.title = f"{character.name} coerces {target.name}"
    card.lines = [*quoted(demand), f"Leaning on {whose(ctx, held)}", *card.lines]
    if result.succeeds:
        return _with_choice(ctx, card, ctx.draft.put(Coercion(ctx.draft.new_id(), character.id, target.id, demand)))
    card.lines = [*card.lines, f"{bold(target.name)} is unmoved."]
    return card


def _ask_before_replacing(ctx: Context, earlier: Coercion) -> None:
    demand = f": “{earlier.demand}”" if earlier.demand else ""
    ctx.confirm(
        f"{ctx.name(earlier.target)} has yet to answer {ctx.name(earlier.pc)}'s rank {earlier.rank} coercion{demand}. "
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


def _with_choice(ctx: Context, card: Card, coercion: Coercion) -> Card:
    pc = ctx.draft.find(Character, coercion.target)
    added = ", plus whatever the GM adds" if coercion.rank == BASE_RANK else ""
    choice = f"{bold(ctx.name(coercion.target))} must choose: comply, or face a **rank {coercion.rank}** stress check"
    card.lines = [*card.lines, f"{choice}{added}."]
    card.controls = [*_choices(coercion), set_rank.button("GM: add ranks", coercion=coercion.id).once()]
    if ctx.events:
        card.pings = [pc.player] if pc and pc.player else gms(ctx)
    return card


def _unanswered(ctx: Context, wanted: int) -> tuple[Coercion, Character, Figure]:
    if (coercion := open_coercion(ctx.draft, wanted)) and (target := figure(ctx.draft, coercion.target)):
        return coercion, ctx.draft.get(Character, coercion.pc), target
    raise Refusal("That coercion has been answered, or overtaken by events.")


@control("bond.choice", Access.TABLE)
def recall(ctx: Context, coercion: int) -> Card:
    """The choice again, for when its post has scrolled away."""
    pressed, _, _ = _unanswered(ctx, coercion)
    return coercion_card(ctx, pressed)


def coercion_card(ctx: Context, coercion: Coercion) -> Card:
    title = f"{ctx.name(coercion.pc)} coerces {ctx.name(coercion.target)}"
    return _with_choice(ctx, Card(title, quoted(coercion.demand)), coercion)


@control("bond.ranks", Access.GM)
def set_rank(
    ctx: Context, coercion: int, rank: Annotated[int | None, Number("The new rank", BASE_RANK, MAX_RANK)] = None
) -> Card | Form:
    before, pc, target = _unanswered(ctx, coercion)
    if rank is None:
        hint, ranks = f"Rank {BASE_RANK}, plus what you add for the leverage", range(BASE_RANK, MAX_RANK + 1)
        field = Field("rank", "Rank", str(before.rank), hint, choices=[str(each) for each in ranks])
        return Form(f"Stress check for {target.name}", ctx.call, [field])
    after = replace(before, rank=rank)
    if after == before:
        raise Refusal(f"That stress check is already rank {before.rank}.")
    words = f"$gm set the stress check for resisting $pc: rank {before.rank} → {after.rank}."
    lines = [*quoted(after.demand), ctx.tell(words, gm=ctx.user, pc=pc, target=target)]
    return _with_choice(ctx, Card(f"{pc.name} coerces {target.name}", lines, colour=Colour.MIXED), ctx.draft.put(after))


@control("bond.answer", Access.TABLE)
def answer(ctx: Context, coercion: int, rank: int, complies: bool) -> Card:
    pressed, pc, target = _unanswered(ctx, coercion)
    if not (ctx.is_gm or (isinstance(target, Character) and target.player == ctx.user.id)):
        whose_call = f"{target.name}'s player" if isinstance(target, Character) else "a GM"
        raise Refusal(f"That is {target.name}'s choice, so {whose_call} makes it.")
    if isinstance(target, Character):
        ctx.play(target)
    if rank != pressed.rank:
        raise RefusalWithButtons(
            f"The GM has made that stress check rank {pressed.rank}. Choose again.", *_choices(pressed)
        )
    ctx.draft.drop(pressed)
    words = "$target gave in to $pc." if complies else f"$target resisted $pc, and took a rank {rank} stress check."
    lines = [ctx.tell(words, pc=pc, target=target), *quoted(pressed.demand)]
    if not complies and isinstance(target, Character):
        lines.append("The GM names the meter. If it hardens, use `/meter set`.")
    cost = abuse.button("That abused the bond", character=pc.id, target=target.id).once()
    return Card(lines=lines, controls=[cost], colour=Colour.MIXED)
