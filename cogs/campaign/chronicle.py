"""A campaign's story as a Markdown file."""

from collections.abc import AsyncIterator, Iterable, Iterator
from datetime import UTC

from msgspec.structs import replace

from bot.messages.chronicle import event_line
from bot.messages.text import aside, bold, escape, listed
from data import slices
from data.database import Database
from rules.core.journal import Entry
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.table.campaign import Campaign, Gm, Player
from rules.table.cast import Character, Npc

MAX_LETTERS = 100_000_000  # Names and quotes repeat, so a made-up journal can tell fifty times its own size.


async def chronicle(
    database: Database, campaign: int, ledger: Ledger, last_entry: int, gm: str
) -> AsyncIterator[bytes]:
    """What one GM may read, in pieces."""
    yield _encoded(_cast(ledger))
    lines, size, pieces = [], 0, 0
    async for line in _story(database, campaign, ledger, last_entry, gm):
        lines.append(line)
        size += len(line)
        if size >= slices.BYTES_A_SLICE:
            yield _encoded(lines)
            lines, size, pieces = [], 0, pieces + 1
            if pieces * slices.BYTES_A_SLICE >= MAX_LETTERS:
                raise Refusal(f"This chronicle would be over {MAX_LETTERS:,} letters long. Export it as JSON instead.")
            await slices.give_way()
    yield _encoded(lines)


async def _story(database: Database, campaign: int, ledger: Ledger, last_entry: int, gm: str) -> AsyncIterator[str]:
    undone_by = await _undoings(database, campaign, last_entry, gm)
    session = day = None
    async for entries in slices.entries(database, campaign, 0, last_entry):
        for entry in entries:
            undoing, today = undone_by.get(entry.number), entry.at.astimezone(UTC).date()
            for event in entry.events:
                if not (line := event_line(ledger, event, gm, secrets=True, undone_by=undoing)):
                    continue
                if entry.session != session:
                    session, day = entry.session, None
                    yield f"\n## Session {session}"
                if today != day:
                    day = today
                    yield f"\n### {day.day} {day:%B %Y}\n"
                yield f"- {line}"


async def _undoings(database: Database, campaign: int, last_entry: int, gm: str) -> dict[int, Entry[Record]]:
    """An undoing for each entry that was undone. To save memory, one stands for all that look the same to this GM."""
    undone_by: dict[int, Entry[Record]] = {}
    alike: dict[tuple[bool, bool], Entry[Record]] = {}
    async for entries in slices.entries(database, campaign, 0, last_entry, containing='"undoes":'):
        for entry in entries:
            own = bool(entry.actor and entry.actor.id == gm)
            undoing = alike.setdefault((entry.personal, own), replace(entry, events=(), changes=()))
            undone_by |= dict.fromkeys(entry.undoes, undoing)
    return undone_by


def _cast(ledger: Ledger) -> Iterator[str]:
    yield f"# {escape(ledger.get(Campaign).name)}"
    yield f"\nRun by {listed([bold(gm.name) for gm in ledger.all(Gm)])}. Dates are in UTC."
    yield "\n## The cast\n"
    for pc in ledger.all(Character):
        player = ledger.find(Player, pc.player)
        played = f", played by {escape(player.name)}" if player else ""
        yield f"- {bold(pc.name)}{played}{' (retired)' if pc.retired else ''}"
    for npc in ledger.all(Npc):
        yield f"- {bold(npc.label)}, {npc.kind}{aside(npc.note)}"


def _encoded(lines: Iterable[str]) -> bytes:
    """Unlike Discord's markdown, a file's reads `&copy;` as a symbol, and often `$x$` as mathematics."""
    return "".join(f"{line}\n" for line in lines).replace("&", r"\&").replace("$", r"\$").encode()
