"""/undo"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, Any

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import command
from bot.actions.lookup import MAX_LABEL, choice_of
from bot.actions.options import MAX_SUGGESTIONS, Option
from bot.actions.undoing import described, may_pick, take_back
from bot.messages.cards import Button, Card, Colour, Offer
from bot.messages.chronicle import event_line, headline
from bot.messages.events import may_read
from bot.messages.text import bold, shorten
from data import journal
from rules.core.journal import Event
from rules.core.ledger import Ledger
from rules.core.names import tidy
from rules.core.refusal import Refusal
from rules.memory.undoing import REACH, UNDO, Deed, is_overdue

NEARBY = 8  # The latest change is nearly always among this many, so the rest need not be read.
LINES_SHOWN = 10
MAX_SENTENCE = 1000


class _InReach:
    """All that can be undone. The last reading is kept, since every letter typed asks again, and then the command."""

    def __init__(self) -> None:
        self._as_of: tuple[Ledger, int] | None = None  # A campaign gets a new ledger if its journal is rewritten.
        self._entries: list[Deed] = []

    async def read(self, act: Act) -> list[Deed]:
        if self._as_of != (now := (act.ledger, act.number)):
            self._entries, self._as_of = await _standing(act, REACH), now
        return self._entries


_IN_REACH = _InReach()


class _Change(Option):
    """Left as it was typed, since finding it means reading the journal. A button passes the entry's number."""

    suggests = True
    high = MAX_LABEL

    def read(self, act: Act, name: str, value: Any, wanted: Any) -> str | int:
        return value if isinstance(value, int) else tidy(str(value))

    async def suggest(self, act: Act, typed: str) -> Sequence[str]:
        entries = await (_IN_REACH.read(act) if typed or not act.is_gm else _standing(act, 2 * MAX_SUGGESTIONS))
        return [label for _, label in islice(_matches(act, entries, typed), MAX_SUGGESTIONS)]


async def _standing(act: Act, limit: int, since: int = 0) -> list[Deed]:
    return await journal.standing(act.bot.database, act.campaign_id, limit, since)


def _choices(act: Act, entries: Sequence[Deed]) -> Iterator[Deed]:
    """Newest first. A player has only their latest."""
    return islice((entry for entry in reversed(entries) if may_pick(act, entry)), None if act.is_gm else 1)


def _matches(act: Act, entries: Sequence[Deed], typed: str) -> Iterator[tuple[Deed, str]]:
    words = typed.casefold().split()
    for entry in _choices(act, entries):
        if what := described(act, entry):
            # Gaps in the numbers would tell a player of entries that they cannot see.
            label = f"#{entry.number} {what}" if act.is_gm else what
            short, folded = shorten(label, MAX_LABEL), label.casefold()
            if typed == short or all(word in folded for word in words):
                yield entry, short


async def _latest(act: Act) -> list[Deed]:
    """The entry to undo, then all that stands after it."""
    for limit in (NEARBY, REACH):
        entries = await _standing(act, limit)
        if latest := next(_choices(act, entries), None):
            return [entry for entry in entries if entry.number >= latest.number]
    raise Refusal(f"You have nothing to undo among the campaign's last {REACH} changes.")


async def _picked(act: Act, change: str | int) -> list[Deed]:
    numbered = re.match(r"#([0-9]{1,12})\b", change) if isinstance(change, str) and act.is_gm else None
    number = int(numbered[1]) if numbered else change if isinstance(change, int) else 0
    if number:
        entries = await _standing(act, REACH, number)
        found = [(entry, "") for entry in _choices(act, entries) if entry.number == number]
    else:
        entries = await _IN_REACH.read(act)
        found = list(islice(_matches(act, entries, str(change)), MAX_SUGGESTIONS))
    if len(found) > 1:
        buttons = [Button(label, act.again(change=entry.number)).once() for entry, label in found]
        raise Offer(f"“{change}” fits more than one change. Which do you mean?", *choice_of(buttons))
    if not found and act.is_gm:
        raise Refusal(f"That is not among the last {REACH} changes that can be undone. Pick one from the list.")
    if not found:
        raise Refusal("You can undo only your own latest change. A GM can undo others.")
    return [entry for entry in entries if entry.number >= found[0][0].number]


@command(Access.TABLE, UNDO)
async def undo(
    act: Act, change: Annotated[str | int | None, _Change("Which change (the latest if left out)")] = None
) -> Card:
    """Take back your latest change. A GM can take back anyone's."""
    entry, *later = await (_picked(act, change) if change else _latest(act))
    # Undoing can hide an NPC, remove a hidden one or change a name, so the entry is read first.
    public = None if entry.personal else headline(act.ledger, entry, None, secrets=False)
    own = headline(act.ledger, entry, act.user.id, secrets=act.is_gm)
    lines = _first_lines(act, entry, public=bool(public))
    undoing = await take_back(act, entry, later)
    if any(is_overdue(each.after, act.now) for each in undoing.changes.values()):
        act.picked["change"] = entry.number
        act.confirm("That would bring back a wait whose time is up, so it would run out at once.", "Undo it anyway")
    if public and not may_read(act.ledger, public, None, secrets=False):
        public = None
    _tell(act, entry, public or own, public=bool(public))
    shown = [f"{bold(act.user.name)} undid:", *(f"~~{line}~~" for line in lines[:LINES_SHOWN])]
    shown += ["…and the rest of that action."] * (len(lines) > LINES_SHOWN)
    return Card(lines=shown, colour=Colour.QUIET, private=not public)


def _first_lines(act: Act, entry: Deed, *, public: bool) -> list[str]:
    reader, secrets = (None, False) if public else (act.user.id, act.is_gm)
    lines = (event_line(act.ledger, event, reader, secrets=secrets) for event in entry.events)
    return list(islice(filter(None, lines), LINES_SHOWN + 1))


def _tell(act: Act, entry: Deed, event: Event | None, *, public: bool) -> None:
    """Journal the undoing in the entry's own words, for no more readers than those had."""
    event = event or Event("a secret change.")
    act.personal = entry.personal
    act.events.append(
        Event(
            f"$undoer undid: {event.sentence}"[:MAX_SENTENCE],
            event.cast,
            event.people | {"undoer": act.user},
            event.quotes,
            gm_only=not (public or entry.personal or event.only_for),
            only_for=act.user.id if entry.personal or event.only_for else None,
        )
    )
