"""Prep's buttons."""

from tests.guards.scenes import GIVEN, GM, NOTE, button, fill, gm

PREPARED = (*GIVEN, gm("session prep"))
FIRST = [""]  # Every choice starts so.

SCENES = [
    button(GM, "session.all-prep", PREPARED, "See everything", changes=False),
    button(GM, "relationships.tick-off", PREPARED, "Tick off dice", form=fill(dice=FIRST, reason=NOTE)),
]
