"""/history, a page at a time.

A page starts from a line, not from a count. So the last page is as quick as the first, and no total tells a player
how much is hidden from them.
"""

from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from datetime import datetime
from itertools import groupby
from typing import Annotated, NamedTuple

from bot.cog import Cog
from bot.commands.access import Access
from bot.commands.action import command, control
from bot.commands.context import Context
from bot.commands.lookup import Among, cast
from bot.commands.options import Number
from bot.messages.cards import Button, Card
from bot.messages.chronicle import event_line
from bot.messages.text import moment
from data import journal
from rules.table.cast import Figure, Merged

PAGE_LINES = 15
PAGE_ROOM = 3000  # Leaves space for the sessions' headings.

About = Annotated[Figure | None, Among("Only what names this character or NPC", cast, "Nobody here is called {}.")]
OfSession = Annotated[int | None, Number("Only this session", 1, 10**6)]
Mark = tuple[int, int]  # An entry's number, and the place of one of its events.


class Line(NamedTuple):
    """One event as it is shown. It does not keep its entry, which may be large."""

    mark: Mark
    session: int
    at: datetime | None
    text: str


@command(Access.TABLE)
async def history(ctx: Context, about: About = None, session: OfSession = None) -> Card:
    """Read what has happened, newest first, with every die that was rolled."""
    return await _page(ctx, about, session, None, newer=False)


@control("history.turn", Access.TABLE)
async def turn(ctx: Context, past: Mark, newer: bool = False, about: About = None, session: OfSession = None) -> Card:
    card = await _page(ctx, about, session, past, newer=newer)
    card.replaces = not ctx.call.shared
    return card


async def _page(ctx: Context, about: Figure | None, session: int | None, past: Mark | None, *, newer: bool) -> Card:
    lines: list[Line] = []
    room, more = PAGE_ROOM, False
    async with aclosing(_lines(ctx, about, session, past, newer=newer)) as following:
        async for line in following:
            room -= len(line.text)
            if more := len(lines) == PAGE_LINES or (room < 0 and bool(lines)):
                break
            lines.append(line)
    if past and not more and (newer or not lines):
        return await _page(ctx, about, session, None, newer=False)
    if newer:
        lines.reverse()
    filters = {"about": about and about.id, "session": session}
    controls: list[Button] = []
    if past:
        controls.append(turn.button("◀ Newer", past=lines[0].mark, newer=True, **filters))
    if more:
        controls.append(turn.button("Older ▶", past=lines[-1].mark, **filters))
    title = f"{about.name if about else ctx.campaign.name}: history" + (f" of session {session}" if session else "")
    text = list(_under_headings(lines)) or ["Nothing has happened yet."]
    return Card(title, text, () if ctx.call.shared else controls, shareable=bool(lines))


async def _lines(
    ctx: Context, about: Figure | None, session: int | None, past: Mark | None, *, newer: bool
) -> AsyncGenerator[Line, None]:
    """What the reader may see beyond a mark, nearest first."""
    names = [about.id, *(merged.old for merged in ctx.draft.of(Merged, about.id))] if about else []
    reader = None if ctx.call.shared else ctx.user.id
    database, start = ctx.database, past and past[0]
    entries = journal.told(
        database, ctx.campaign_id, start, expected=PAGE_LINES + 2, forwards=newer, about=names, session=session
    )
    async with aclosing(entries):
        async for entry, undone_by in entries:
            # When a secret was settled would tell a choice from a lapse.
            at = None if any(event.only_for for event in entry.events) else entry.at
            places = range(len(entry.events))
            if past and entry.number == past[0]:
                places = places[: past[1]] if newer else places[past[1] + 1 :]
            for place in reversed(places) if newer else places:
                event = entry.events[place]
                if names and event.cast and not event.names_any(names):
                    continue  # Another's part in what was done for the whole party.
                if text := event_line(ctx.draft, event, reader, secrets=ctx.sees_secrets, undone_by=undone_by):
                    yield Line((entry.number, place), entry.session, at, text)


def _under_headings(lines: Sequence[Line]) -> Iterator[str]:
    for number, (session, run) in enumerate(groupby(lines, lambda line: line.session)):
        together = list(run)
        at = next((line.at for line in together if line.at), None)
        yield ("\n" if number else "") + f"**Session {session}**" + (f" · {moment(at, 'D')}" if at else "")
        yield from (f"• {line.text}" for line in together)


class HistoryCog(Cog, name="History"):
    """Offers this module's actions."""
