"""Sign-up sessions."""

from tests.guards.scenes import GM, button, gm
from tests.guards.stage import Press

OPENED = (gm("campaign settings", attendance="sign-up"), gm("session start"))

SCENES = [
    button(("ana", "bo"), "session.join", OPENED, "Join"),
    button(GM, "session.add-players", OPENED, "GM: add players", changes=False, repeats=True),
    button(GM, "session.add", (*OPENED, Press("gm", "GM: add players")), "ana"),
]
