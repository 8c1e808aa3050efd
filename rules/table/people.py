"""People who play with no Discord account. Each is a `Player`, with an id of ours, for whom a GM acts."""

from rules.core.fields import Person, has_account
from rules.core.ledger import Ledger
from rules.core.names import whole_matches
from rules.table.campaign import Player, people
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
