"""Granting Favors, saying who owes them, and a bond with a value."""

from tests.guards.scenes import BOND, CAROUSE, GM, NOTE, OSK, TABLE, as_ana, button, does, gm
from tests.guards.stage import Fill, Press

NAMED = (*OSK, gm("favor grant", count=2), Press("gm", "Who owes it"), Fill("gm", {"npc": "Osk"}))

SCENES = [
    does(GM, "favor grant", OSK, count=2, owed_by="Osk", story=NOTE, character="Ana"),
    as_ana("carouse", (*OSK, gm("campaign settings", carousing="freely")), owed_by="Osk", **CAROUSE),
    button(TABLE, "favor.debtor", NAMED, "They owe another"),
    does(GM, "bond declare", OSK, character="Ana", value=40, **BOND),
]
