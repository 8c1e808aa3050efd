"""Every table that a spreadsheet can hold, in the order in which they are written and added."""

from rules.bonds.columns import BONDS, SHOCK_METERS
from rules.chains.columns import CHAINS, CONTACTS
from rules.favors.columns import FAVORS, STANDING
from rules.relationships.columns import HELD_DICE, RELATIONSHIPS
from rules.reliance.columns import MOTIVATIONS, STRAIN
from rules.spreadsheet.cast import CAST, CHARACTERS, NPC_TIES

TABLES = (
    *(CHARACTERS, CAST, NPC_TIES),
    *(RELATIONSHIPS, HELD_DICE),
    *(STANDING, FAVORS),
    *(SHOCK_METERS, BONDS),
    *(CHAINS, CONTACTS),
    *(STRAIN, MOTIVATIONS),
)
