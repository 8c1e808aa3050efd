"""The options that /npc's subcommands share."""

from typing import Annotated

from bot.commands.lookup import Among, npcs
from bot.commands.options import Pick
from rules.table.cast import Npc

KIND = Pick("A person, a faction or an organisation")
_MISSING = "Nobody in the cast is called {}."
Duplicate = Annotated[Npc, Among("The duplicate, whose name goes", npcs, _MISSING)]
Survivor = Annotated[Npc, Among("The one who stays, and gains their ties", npcs, _MISSING)]
