"""/npc merge and /npc remove: the two ways out of the cast. Each asks before any tie is lost."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Annotated

from msgspec import json
from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.lookup import Among, KnownNpc, npcs
from bot.messages.cards import Button, Card, Colour, RefusalWithButtons
from bot.messages.text import counted
from cogs.common.ties import described
from cogs.npc.edit import held_by, itemised, npc_group, show
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.maintenance import merging as rules
from rules.maintenance.merging import Collision
from rules.table.cast import Npc
from rules.table.invariants import faults

_MISSING = "Nobody in the cast is called {}."
Duplicate = Annotated[Npc, Among("The duplicate, whose name goes", npcs, _MISSING)]
Survivor = Annotated[Npc, Among("The one who stays, and gains their ties", npcs, _MISSING)]


@npc_group.command(Access.GM)
def merge(ctx: Context, npc: Duplicate, into: Survivor) -> Card:
    """Make one NPC of two, carrying every tie over."""
    return _merge(ctx, npc, into, [])


@control("npc.merge", Access.GM)
def answered(ctx: Context, npc: Duplicate, into: Survivor, answers: list[str]) -> Card:
    return _merge(ctx, npc, into, answers)


def _merge(ctx: Context, old: Npc, into: Npc, answers: Sequence[str]) -> Card:
    if old == into:
        raise Refusal(f"That is {old.name} twice. Pick the duplicate, and then the one who stays.")
    if old.hidden != into.hidden:
        secret = old if old.hidden else into
        question = f"{secret.name} is hidden. Merged, they and their ties will be known to the players as {into.name}."
        ctx.confirm(question, "Merge and reveal")
    kept: list[Record] = []
    unanswered: list[Collision] = []
    for each in rules.merged(ctx.draft, old, into):
        if not isinstance(each, Collision):
            kept.append(each)
        elif chosen := [record for record in each if _answer(each, record) in answers]:
            kept += chosen
        else:
            unanswered.append(each)
    if unanswered:
        raise _question(ctx, old, into, answers, unanswered)
    had_ties = bool(held_by(ctx, old))
    ctx.draft.drop(*ctx.draft.about(old.id), old)
    for record in kept:
        ctx.draft.put(record)
    _check_sound(ctx, kept)
    told = ctx.tell("$old was merged into $npc.", old=old.name, npc=into)
    lines = [told, *["Their ties and history came along."] * had_ties]
    return Card(lines=lines, controls=[show.button("Show", npc=into.id)])


def _answer(collision: Collision, kept: Record) -> str:
    return _fingerprint((collision, kept))


def _question(
    ctx: Context, old: Npc, into: Npc, answers: Sequence[str], unanswered: Sequence[Collision]
) -> RefusalWithButtons:
    def button(label: str, more: list[str]) -> Button:
        call = answered.call(npc=old.id, into=into.id, answers=[*answers, *more])
        return Button(label, replace(call, confirmed=ctx.call.confirmed, once=True))

    def side(record: Record) -> str:
        return f"Your note: “{record.note}”" if isinstance(record, Npc) else described(ctx, record, about=into.id)

    first = unanswered[0]
    buttons = [button(f"Keep {n}", [_answer(first, kept)]).primary() for n, kept in enumerate(first, 1)]
    words = "Only one of these can stay."
    for mark, npc, record in zip("①②", (into, old), first, strict=True):
        words += f"\n{mark} With {npc.label} · {side(record)}"
    if len(unanswered) > 1:
        words += f"\nAfter this, {len(unanswered) - 1} more to settle. Nothing changes until the last."
        buttons += [
            button(f"Always keep {npc.label}'s", [_answer(each, each[place]) for each in unanswered])
            for place, npc in enumerate((into, old))
        ]
    return RefusalWithButtons(words, *buttons)


@npc_group.command(Access.GM)
def remove(ctx: Context, npc: KnownNpc) -> Card:
    """Take an NPC out of the cast, with every tie to them."""
    return _remove(ctx, npc, "")


@control("npc.remove", Access.GM)
def confirmed(ctx: Context, npc: KnownNpc, warned_of: str) -> Card:
    return _remove(ctx, npc, warned_of)


def _remove(ctx: Context, npc: Npc, warned_of: str) -> Card:
    held = held_by(ctx, npc)
    if warned_of != _fingerprint(held):
        going = f"These go too:\n{itemised(ctx, npc, held)}" if held else "Nothing is tied to them."
        sure = confirmed.button("Remove", npc=npc.id, warned_of=_fingerprint(held)).danger().once()
        raise RefusalWithButtons(f"Remove {npc.name} from the cast? {going}", sure)
    ctx.draft.drop(*ctx.draft.about(npc.id), npc)
    _check_sound(ctx, held)
    along = f", with {counted(len(held), 'tie')}" if held else ""
    return Card(lines=[ctx.tell(f"$npc left the cast{along}.", npc=npc)], colour=Colour.QUIET)


def _fingerprint(shown: object) -> str:
    """Lets a button check that what the GM was asked about is still as it was."""
    return blake2b(json.encode(shown), digest_size=6).hexdigest()


def _check_sound(ctx: Context, touched: Iterable[Record]) -> None:
    """Refuse what has been staged if it breaks a rule for anyone whom the touched records name."""
    everyone = {who for record in touched for who in record.refers_to}
    if fault := next(faults(ctx.draft, [record for who in everyone for record in ctx.draft.about(who)]), None):
        raise Refusal(f"That would break a rule: {fault}. Change those ties first.")
