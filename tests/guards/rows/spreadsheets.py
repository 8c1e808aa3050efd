"""Who may add a spreadsheet, and fetch one."""

from tests.guards.scenes import GM, RELATED, button, gm, reads
from tests.loopback import Upload

FILE = Upload("ties.csv", b"Character,NPC,Type,Score\nAna,The Heron Queen,positive,2\n")

SCENES = [
    reads(GM, "campaign export", RELATED, format="spreadsheet"),
    button(GM, "campaign.add", (gm("campaign import", file=FILE),), "Add$"),
]
