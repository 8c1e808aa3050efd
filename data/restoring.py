"""Going back to a backup, so that nothing from the time since can do harm."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from importlib.resources import files
from pathlib import Path

from msgspec import DecodeError

from data import backups
from data.codec import records_decoder
from data.commits import commit_of, writing
from data.files import claim, explained, format_of, log_of, look_for_damage, reading, writing_to
from data.schema import UnusableDatabase, migrate
from rules.core.journal import Entry, Event
from rules.core.ledger import Change, Ledger
from rules.core.records import Record

ACTION = "restored backup"
# More entries than any table makes: so many at once, and so many more each second.
_MOST_AT_ONCE = 10_000
_MOST_A_SECOND = 10

_JUST_RESTORED = "FROM memo WHERE key = 'just restored'"
_LAST_NUMBERS = "SELECT id, (SELECT coalesce(max(number), 0) FROM journal WHERE campaign = id) FROM campaign"
_LAST_TIME = "SELECT json_extract(body, '$.at') FROM journal WHERE campaign = ? AND number = ? AND json_valid(body)"
_SESSION = """SELECT coalesce(max(json_extract(body, '$.number')), 1) FROM record
              WHERE campaign = ? AND type = 'Session' AND json_valid(body)"""


def restore(database: Path, backup: Path, now: datetime) -> Path | None:
    """Make a backup the database. Returns where the one that it replaces has gone."""
    with explained(database), claim(database), backups.checked_copy(backup, database.parent) as draft:
        with _changing(draft) as connection:
            _skip_used_numbers(connection, _last_numbers(database), now)
            connection.execute("DELETE FROM memo WHERE key = 'commands'")  # Discord may have newer ones by now.
            connection.execute("INSERT OR IGNORE INTO memo VALUES ('just restored', '')")
        previous = backups.set_aside(database, now) if database.exists() else None
        log_of(database).unlink(missing_ok=True)  # SQLite would replay it over the backup.
        backups.put_in_place(draft, database)
    return previous


def reopen_choices(database: Path, now: datetime) -> None:
    """At the first start after a restore, give every open choice its whole time again."""
    if not database.is_file():
        return
    with explained(database), claim(database):
        with reading(database) as connection:
            if not (format_of(connection, database) and connection.execute(f"SELECT 1 {_JUST_RESTORED}").fetchall()):
                return
        with _changing(database) as connection:
            for campaign, last in connection.execute(_LAST_NUMBERS).fetchall():
                if changes := _retimed(connection, campaign, now):
                    _append(connection, campaign, last + 1, now, "Open choices got their time again.", changes)
            connection.execute(f"DELETE {_JUST_RESTORED}")


@contextmanager
def _changing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, which can write commits as the bot does."""
    with closing(writing_to(path)) as connection, connection:
        migrate(connection)  # Only today's format can be written.
        connection.executescript(files("data").joinpath("commit.sql").read_text(encoding="utf-8"))
        yield connection


def _last_numbers(database: Path) -> dict[int, int]:
    """Each campaign's last entry number, or nothing if the file cannot be trusted."""
    with suppress(UnusableDatabase), reading(database) as connection:
        format_of(connection, database)
        look_for_damage(connection, database, indexes_too=True)
        return dict(connection.execute(_LAST_NUMBERS))
    return {}


def _skip_used_numbers(connection: sqlite3.Connection, replaced: dict[int, int], now: datetime) -> None:
    """Skip the entry numbers used since the backup. Ids are made from them, and posted buttons still hold those."""
    for campaign, last in connection.execute(_LAST_NUMBERS).fetchall():
        used = replaced.get(campaign, -1)
        if used < last:  # The replaced file does not know what came after the backup.
            times = connection.execute(_LAST_TIME, (campaign, last))
            seconds = sum(abs(now - datetime.fromisoformat(at)).total_seconds() for (at,) in times)
            used = last + _MOST_AT_ONCE + int(seconds * _MOST_A_SECOND)
        _append(connection, campaign, used + 1, now, "The host restored a backup.")


def _retimed(connection: sqlite3.Connection, campaign: int, now: datetime) -> list[Change[Record]]:
    rows = connection.execute("SELECT body FROM record WHERE campaign = ?", [campaign])
    try:
        ledger = Ledger(records_decoder().decode(f"[{','.join(body for (body,) in rows)}]"))
    except DecodeError:  # One campaign's damage must not stop the others. `bondkeeper check` names it.
        return []
    changes = (Change(record, record.given_time_again(ledger, now)) for record in ledger)
    return [change for change in changes if change.after != change.before]


def _append(
    connection: sqlite3.Connection,
    campaign: int,
    number: int,
    now: datetime,
    sentence: str,
    changes: Sequence[Change[Record]] = (),
) -> None:
    [(session,)] = connection.execute(_SESSION, [campaign])
    entry = Entry(number, now, session, ACTION, (Event(sentence),), tuple(changes))
    connection.execute(writing(1), commit_of(campaign, now, changes, entry))
