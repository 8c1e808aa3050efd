"""The `bondkeeper` command. This is the only module that imports the cogs."""

import sys
from argparse import Namespace

from bot.host.arguments import parser
from bot.host.errors import HostError

INTERRUPTED = 130


def main() -> None:
    try:
        _run(parser().parse_args())
    except HostError as trouble:
        sys.exit(str(trouble))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run(arguments: Namespace) -> None:
    # These take most of a second to import. --help need not wait for them, and Ctrl-C meanwhile is quiet.
    from bot.host.commands import run
    from cogs import COGS
    from cogs.map import can_draw

    run(arguments, COGS, can_draw)
