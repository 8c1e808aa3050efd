"""Notes, reasons and the recap."""

from tests.guards.scenes import NOTE, OWNER, RELATED, TABLE, ana, button, does, fill, reads
from tests.guards.stage import Press

HEATED = (ana("chain forge", target="Bo"), Press("ana", "Heat"))

SCENES = [
    does(TABLE, "note", RELATED, text=NOTE, about="Osk"),
    reads(TABLE, "recap", RELATED),
    button(OWNER, "reason.add", HEATED, "Add a reason", form=fill(reason=NOTE)),
]
