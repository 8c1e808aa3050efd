"""Who may describe NPCs, tie them together and paste many."""

from tests.guards.scenes import GM, NOTE, OSK, TABLE, button, does, fill, gm

TWO = (*OSK, gm("npc add", name="Wren"))
TIED = (*TWO, gm("npc tie", npc="Wren", to="Osk", how="serves"))

SCENES = [
    does(GM, "npc tie", TWO, npc="Wren", to="Osk", how="serves"),
    button(GM, "npc tie", (*TIED, gm("npc show", npc="Osk")), ".* serves"),
    button(TABLE, "npc.describe", (*OSK, gm("npc show", npc="Osk")), "Describe", form=fill(description=NOTE)),
    button(TABLE, "npc.paste", (gm("npc list"),), "Add many", form=fill(names="Wren")),
]
