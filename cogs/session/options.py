"""The options that several /session subcommands take."""

from typing import Annotated

from bot.commands.options import Text

Length = Annotated[str | None, Text("How long, like 3h, 2h30, 7d or none (4 hours if left out)", 40)]
