"""Copies a stored campaign into other servers, while the bot is stopped."""

import sqlite3
from contextlib import closing
from typing import NamedTuple


class Copy(NamedTuple):
    id: int
    guild: int
    new_ids: dict  # Of the server, the channel and any users, by their old ids.
    entries: int  # How many of the journal's latest entries it has.


def copy_campaign(database, campaign, copies):
    with closing(sqlite3.connect(database)) as connection, connection:
        [(last,)] = connection.execute("SELECT max(number) FROM journal WHERE campaign = ?", [campaign])
        for copy in copies:
            values = {"old": campaign, "new": copy.id, "guild": str(copy.guild), "after": last - copy.entries}
            for sql in _statements(copy.new_ids):
                connection.execute(sql, values)


def _statements(new_ids):
    def moved(column):
        for old, new in new_ids.items():
            column = f"replace({column}, '{old:d}', '{new:d}')"
        return column

    latest = "campaign = :old AND number > :after"
    return (
        "INSERT INTO campaign VALUES (:new, :guild)",
        f"INSERT INTO record SELECT :new, type, {moved('key')}, {moved('body')}, due FROM record WHERE campaign = :old",
        f"INSERT INTO journal SELECT :new, number, body FROM journal WHERE {latest}",
        f"INSERT INTO topic SELECT :new, topic, number FROM topic WHERE {latest}",
    )
