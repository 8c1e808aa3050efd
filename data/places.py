"""Where campaigns are played, read from a file that the bot may have open."""

from pathlib import Path
from typing import NamedTuple

from data.files import reading

_LINKED = """
SELECT guild, json_extract(key, '$[0]') FROM campaign JOIN record ON campaign = id AND type = 'Link' ORDER BY id, key
"""


class Place(NamedTuple):
    """A channel or category that is linked to a campaign."""

    guild: int
    channel: int


def linked_places(database: Path) -> list[Place]:
    with reading(database) as connection:
        return [Place(int(guild), int(channel)) for guild, channel in connection.execute(_LINKED)]
