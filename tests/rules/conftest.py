"""A campaign with no Discord, for the moves in `rules`. Load its dice with `draft.chance.next.extend(faces)`."""

from datetime import UTC, datetime

import pytest

from rules.core.ledger import Ledger
from rules.table.campaign import Campaign, Gm, Pace, Player
from rules.table.cast import Character, Npc
from rules.table.draft import Draft
from rules.table.sessions import first_session
from tests.support.dice import LoadedDice

NOW = datetime(2026, 3, 6, 19, 30, tzinfo=UTC)


@pytest.fixture
def ana():
    return Character(1001, "Ana", "11")


@pytest.fixture
def bo():
    return Character(2001, "Bo", "12")


@pytest.fixture
def osk():
    return Npc(3001, "Osk")


@pytest.fixture
def draft(ana, bo, osk):
    people = [Gm("10", "gm"), Player("11", "ana", ana.id), Player("12", "bo", bo.id)]
    records = [Campaign("Harbour Lights", "1", "2", Pace.LIVE, 10), first_session(NOW), *people, ana, bo, osk]
    return Draft(Ledger(records), 4, NOW, LoadedDice())
