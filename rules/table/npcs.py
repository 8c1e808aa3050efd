"""Adding, editing and removing an NPC."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.core.ledger import Ledger
from rules.core.names import fold
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.table.cast import Kind, Merged, Npc, admitted
from rules.table.draft import Draft
from rules.table.invariants import faults


class AlreadyHidden(Refusal):
    """A hidden NPC has the name that a GM is adding."""

    def __init__(self, npc: Npc) -> None:
        super().__init__(f"{npc.name} is already in the cast, hidden.")
        self.npc = npc


class CannotHide(Refusal):
    """An NPC holds records that the players can see."""

    def __init__(self, npc: Npc, records: list[Record]) -> None:
        super().__init__(f"{npc.name} can't be hidden while these hold:")
        self.records = records


def add_npc(
    draft: Draft,
    name: str,
    kind: Kind = Kind.PERSON,
    note: str = "",
    *,
    hidden: bool = False,
    by_gm: bool,
    sees_secrets: bool,
) -> Npc:
    """Add to the cast. Only someone who sees secrets is told that a hidden NPC has the same name."""
    if hidden and not by_gm:
        raise Refusal("Only a GM can add a hidden NPC.")
    if sees_secrets:
        for other in draft.all(Npc):
            if other.hidden and fold(other.name) == fold(name):
                raise AlreadyHidden(other)
    npc = Npc(draft.new_id(), name, kind, note, hidden)
    admitted(draft, npc)
    return draft.put(npc)


def edit_npc(
    draft: Draft,
    npc: Npc,
    *,
    name: str | None = None,
    kind: Kind | None = None,
    note: str | None = None,
    hidden: bool | None = None,
) -> Npc:
    """Rename, hide or reveal an NPC, or change their kind or note. Whatever is None stays as it is."""
    after = replace(
        npc,
        name=name or npc.name,
        kind=kind or npc.kind,
        note=npc.note if note is None else note,
        hidden=npc.hidden if hidden is None else hidden,
    )
    if after == npc:
        raise Refusal(f"That would change nothing about {npc.name}. Give a new name, kind or note, or set hidden.")
    if after.hidden:
        draft.drop(*(record for record in held_by(draft, npc) if record.has_lapsed(draft)))
        if unsuited := [record for record in held_by(draft, npc) if not record.suits_hidden_npc]:
            raise CannotHide(npc, unsuited)
    if (fold(after.name), after.hidden) != (fold(npc.name), npc.hidden):
        try:
            admitted(draft, after)
        except Refusal as refusal:
            raise Refusal(f"{refusal} If they are one and the same, use `/npc merge`.") from None
    return draft.put(after)


def remove_npc(draft: Draft, npc: Npc) -> None:
    """Take an NPC out of the cast, with every record about them."""
    held = held_by(draft, npc)
    draft.drop(*draft.about(npc.id), npc)
    check_ties(draft, held)


def held_by(ledger: Ledger, npc: Npc) -> list[Record]:
    """The mechanics' records about an NPC."""
    return [record for record in ledger.about(npc.id) if not isinstance(record, Merged)]


def check_ties(ledger: Ledger, touched: Iterable[Record]) -> None:
    """Refuse what has been staged if it breaks a rule for anyone whom the touched records name."""
    everyone = {who for record in touched for who in record.refers_to}
    if fault := next(faults(ledger, [record for who in everyone for record in ledger.about(who)]), None):
        raise Refusal(f"That would break a rule: {fault}. Change those ties first.")
