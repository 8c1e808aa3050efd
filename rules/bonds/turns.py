"""The go-round, in which each player in turn declares a bond."""

from rules.bonds import MECHANIC
from rules.bonds.slots import has_room
from rules.core.fields import Note, PcId
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.table.campaign import Player
from rules.table.cast import Character, active_character
from rules.table.sessions import Session, is_absent


class BondTurn(Record, frozen=True):
    """A turn still to be taken. Each is a record of its own, so undoing one player's leaves the others' alone."""

    belongs_to = MECHANIC
    keyed_by = ("pc",)
    pc: PcId
    go_round: int
    element: Note = ""


def entrants(ledger: Ledger) -> list[Character]:
    """Each player's active character, if they are here and have room for a bond."""
    active = (active_character(ledger, player.user) for player in ledger.all(Player))
    return [pc for pc in active if pc and _is_here(ledger, pc) and has_room(ledger, pc.id)]


def waiting(ledger: Ledger) -> list[BondTurn]:
    """In the order that the characters joined. Nobody waits for someone who has since retired or left."""
    return [turn for turn in ledger.all(BondTurn) if _is_here(ledger, ledger.get(Character, turn.pc))]


def turns_of(ledger: Ledger, pc: Character) -> list[BondTurn]:
    """A turn is the player's, whichever of their characters takes it."""
    return [turn for turn in waiting(ledger) if ledger.get(Character, turn.pc).player == pc.player]


def _is_here(ledger: Ledger, pc: Character) -> bool:
    return bool(pc.player) and not pc.retired and not is_absent(ledger, ledger.get(Session).next_to_end, pc.player)
