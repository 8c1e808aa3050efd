"""Sign-up sessions, and the notice of a game night."""

from datetime import UTC, datetime, timedelta

from tests.guards.scenes import GM, button, gm
from tests.guards.stage import Press, Wait

OPENED = (gm("campaign settings", attendance="sign-up"), gm("session start"))
SOON = datetime.now(UTC) + timedelta(hours=20)  # So the notice comes at once.
ANNOUNCED = (gm("session schedule", day=f"{SOON:%A}", time=f"{SOON:%I:%M%p}", timezone="UTC"), Wait(1))

SCENES = [
    button(("ana", "bo"), "session.join", OPENED, "Join"),
    button(GM, "session.add-players", OPENED, "GM: add players", changes=False, repeats=True),
    button(GM, "session.add", (*OPENED, Press("gm", "GM: add players")), "ana"),
    button(("ana", "bo"), "session.rsvp", ANNOUNCED, "Can't make it"),
]
