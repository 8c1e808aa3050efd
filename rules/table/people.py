"""People who play with no Discord account. Each is a `Player`, with an id of ours, for whom a GM acts."""

from rules.core.fields import Person, has_account
from rules.core.ledger import Ledger
from rules.core.names import whole_matches
from rules.core.refusal import Refusal
from rules.table.campaign import Player, people
from rules.table.cast import Character, characters_of
from rules.table.draft import Draft


def without_accounts(ledger: Ledger) -> list[Person]:
    return [person for person in people(ledger, Player) if not has_account(person.id)]


def seat_without_account(draft: Draft, name: str) -> Person:
    """The person with no account who has this name, however it is typed. A new name is seated as a new player."""
    known = without_accounts(draft)
    if found := whole_matches(name, [person.name for person in known]):
        return known[found[0]]
    player = draft.put(Player(f"0{draft.new_id()}", name))
    return Person(player.user, player.name)


def without_account(ledger: Ledger, person: str) -> Person:
    """The person with this id, who has not been handed over to a Discord user."""
    for each in without_accounts(ledger):
        if each.id == person:
            return each
    raise Refusal("That person's characters have been handed over already. `/character list` shows who plays whom.")


def claimable(ledger: Ledger) -> list[Person]:
    """Those with no account who have a character, and so whom a newcomer might be."""
    playing = {pc.player for pc in ledger.all(Character)}
    return [person for person in without_accounts(ledger) if person.id in playing]


def namesake(ledger: Ledger, name: str) -> Person | None:
    """The player on Discord whom a new person's name might mean: it is theirs, or their character's."""
    if whole_matches(name, [person.name for person in without_accounts(ledger)]):
        return None
    for person in people(ledger, Player):
        known_as = [person.name, *(pc.name for pc in characters_of(ledger, person.id))]
        if has_account(person.id) and whole_matches(name, known_as):
            return person
    return None
