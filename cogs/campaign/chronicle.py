"""A campaign's story as a Markdown file: the cast, each session as its recap tells it, and then the full record."""

from collections.abc import AsyncIterator, Iterable, Iterator
from datetime import UTC, date, datetime

from msgspec.structs import replace

from bot.messages.chronicle import event_line
from bot.messages.text import aside, bold, escape, listed
from cogs.common.story import MOST_ENTRIES, add_to_story, main_events, story_parts
from data import journal, slices
from data.database import Database
from rules.core.journal import Entry
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.story import Story
from rules.table.campaign import Campaign, Gm, Player
from rules.table.cast import Character, Npc, Status

MAX_LETTERS = 100_000_000  # Names and quotes repeat, so a made-up journal can tell fifty times its own size.


async def chronicle(
    database: Database, campaign: int, ledger: Ledger, last_entry: int, gm: str | None
) -> AsyncIterator[bytes]:
    """What one GM may read, in pieces. With no `gm`, it is what the whole table may read."""
    yield _encoded(_cast(ledger, secrets=bool(gm)))
    lines, size, pieces = [], 0, 0
    async for line in _lines(database, campaign, ledger, last_entry, gm):
        lines.append(line)
        size += len(line)
        if size >= slices.BYTES_A_SLICE:
            yield _encoded(lines)
            lines, size, pieces = [], 0, pieces + 1
            if pieces * slices.BYTES_A_SLICE >= MAX_LETTERS:
                raise Refusal(f"This chronicle would be over {MAX_LETTERS:,} letters long. Export it as JSON instead.")
            await slices.give_way()
    yield _encoded(lines)


async def _lines(
    database: Database, campaign: int, ledger: Ledger, last_entry: int, gm: str | None
) -> AsyncIterator[str]:
    for session in await journal.sessions(database, campaign):
        async for line in _chapter(database, campaign, ledger, last_entry, session, secrets=bool(gm)):
            yield line
    yield "\n## The full record\n\n<details><summary>Everything that was done, with every roll</summary>"
    async for line in _full_record(database, campaign, ledger, last_entry, gm):
        yield line
    yield "\n</details>"


async def _chapter(
    database: Database, campaign: int, ledger: Ledger, last_entry: int, session: int, *, secrets: bool
) -> AsyncIterator[str]:
    """One session's story. A very long one is told in parts, so that memory stays small."""
    story, began, count = Story(ledger), None, 0
    entries = journal.told(database, campaign, expected=MOST_ENTRIES, forwards=True, session=session)
    async for entry, undone_by in entries:
        if undone_by or entry.number > last_entry:
            continue
        add_to_story(story, ledger, entry, secrets=secrets)
        began, count = began or entry.at, count + 1
        if count == MOST_ENTRIES:
            for line in _told(story, ledger, session, began, secrets=secrets):
                yield line
            story, began, count = Story(ledger), None, 0
    for line in _told(story, ledger, session, began, secrets=secrets) if began else ():
        yield line


def _told(story: Story, ledger: Ledger, session: int, began: datetime, *, secrets: bool) -> Iterator[str]:
    if parts := story_parts(story, ledger, secrets=secrets):
        yield f"\n## Session {session}\n\n*{_spelled(began.astimezone(UTC).date())}*"
    for heading, lines in parts:
        yield f"\n### {heading}\n"
        yield from (f"- {line}" for line in lines)


def _spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


async def _full_record(
    database: Database, campaign: int, ledger: Ledger, last_entry: int, gm: str | None
) -> AsyncIterator[str]:
    undone_by = await _undoings(database, campaign, last_entry, gm)
    heading = None
    async for entries in slices.entries(database, campaign, 0, last_entry):
        for entry in entries:
            undoing, today = undone_by.get(entry.number), entry.at.astimezone(UTC).date()
            for event in main_events(entry):
                if not (line := event_line(ledger, event, gm, secrets=bool(gm), undone_by=undoing)):
                    continue
                if heading != (entry.session, today):
                    heading = entry.session, today
                    yield f"\n### Session {entry.session}, {_spelled(today)}\n"
                yield f"- {line}"


async def _undoings(database: Database, campaign: int, last_entry: int, gm: str | None) -> dict[int, Entry[Record]]:
    """An undoing for each entry that was undone. To save memory, one stands for all that look the same to this GM."""
    undone_by: dict[int, Entry[Record]] = {}
    alike: dict[tuple[bool, bool], Entry[Record]] = {}
    async for entries in slices.entries(database, campaign, 0, last_entry, containing='"undoes":'):
        for entry in entries:
            own = bool(entry.actor and entry.actor.id == gm)
            undoing = alike.setdefault((entry.personal, own), replace(entry, events=(), changes=()))
            undone_by |= dict.fromkeys(entry.undoes, undoing)
    return undone_by


def _cast(ledger: Ledger, *, secrets: bool) -> Iterator[str]:
    yield f"# {escape(ledger.get(Campaign).name)}"
    yield f"\nRun by {listed([bold(gm.name) for gm in ledger.all(Gm)])}. Dates are in UTC."
    yield "\n## The cast\n"
    for pc in ledger.all(Character):
        player = ledger.find(Player, pc.player)
        played = f", played by {escape(player.name)}" if player else ""
        yield f"- {bold(pc.name)}{played}{' (retired)' if pc.retired else ''}"
    for npc in ledger.all(Npc):
        if npc.hidden and not secrets:
            continue
        status = "" if npc.status is Status.PRESENT else f" ({npc.status})"
        description = f": {escape(npc.description)}" if npc.description else ""
        yield f"- {bold(npc.label)}, {npc.kind}{status}{description}{aside(npc.note) if secrets else ''}"


def _encoded(lines: Iterable[str]) -> bytes:
    """Unlike Discord's markdown, a file's reads `&copy;` as a symbol, and often `$x$` as mathematics."""
    return "".join(f"{line}\n" for line in lines).replace("&", r"\&").replace("$", r"\$").encode()
