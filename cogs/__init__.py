"""Discord's side of the game: options, a call into the rules, and the wording."""

from bot.cog import Cog
from cogs.bonds import Bonds
from cogs.chains import Chains
from cogs.favors import Favors
from cogs.history import History
from cogs.keeping import Keeping, managing  # noqa: F401  (It adds to /campaign.)
from cogs.keeping.retention import Usage
from cogs.overview import Overview
from cogs.relationships import Relationships
from cogs.reliance import Reliance
from cogs.table.cog import Table

COGS: list[type[Cog]] = [Table, Overview, History, Keeping, Usage, Relationships, Favors, Bonds, Chains, Reliance]
