"""What a restored backup must not bring with it: ids that are used again, and timers that ran out."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from data import restoring, schema
from data.checking import examine
from data.files import log_of
from tests.loopback.table import caught_up, query
from tests.support.table import DAY

HIDDEN = "SELECT json_extract(body, '$.name') FROM record WHERE type = 'Npc' AND json_extract(body, '$.hidden')"
RELEASED = Path(__file__).parents[1] / "fixtures" / "format-1.db"


@pytest.mark.parametrize("file_is_lost", [False, True])
async def test_an_old_reveal_button_reveals_nobody_else(machine, home, file_is_lost):
    table, discord = await machine.seated(), machine.discord
    await machine.run("backup", home / "early.db")
    await table.ask(table.gm, "npc add", name="Ghost King", hidden=True)
    old_card = await table.ask(table.gm, "npc show", npc="Ghost King")
    await discord.stop()
    if file_is_lost:
        machine.database.unlink()
        log_of(machine.database).unlink(missing_ok=True)

    assert (await machine.run("restore", home / "early.db")).status == 0
    await discord.start()
    await table.ask(table.gm, "npc add", name="The Traitor", hidden=True)
    assert "out of date" in (await table.press(table.gm, old_card, "Reveal")).text
    assert query(machine.database, HIDDEN) == [("The Traitor",)]
    assert "The host restored a backup" in (await table.ask(table.ana, "history")).text
    assert "is sound" in (await machine.run("check")).said


async def test_an_open_choice_gets_its_time_again_from_the_next_start(machine, home):
    table, discord = await machine.seated(), machine.discord
    await table.does(table.ana, "relationship add", npc="Duke", type="positive")
    roll = await table.does(table.ana, "roll-relationships", rolled="6")
    await machine.run("backup", home / "early.db")
    await discord.stop()
    await machine.run("restore", home / "early.db")

    await discord.start(clock_ahead=DAY)
    await caught_up(discord)
    assert query(machine.database, "SELECT json_extract(body, '$.pending') FROM record WHERE type = 'Roll'") == [(1,)]
    assert "Duke" in (await table.press(table.ana, roll, "Withhold")).text


def test_a_backup_in_an_older_format_is_restored(tmp_path, monkeypatch):
    backup, database = Path(shutil.copy(RELEASED, tmp_path)), tmp_path / "restored.db"
    known = [*schema.migrations(), "ALTER TABLE campaign ADD COLUMN motto TEXT;"]
    for module in ("schema", "files", "checking"):
        monkeypatch.setattr(f"data.{module}.migrations", lambda: known)
    found = examine(backup)
    restoring.restore(database, backup, datetime.now(UTC))
    assert examine(database) == found._replace(entries=found.entries + found.campaigns)
    assert backup.read_bytes() == RELEASED.read_bytes()
