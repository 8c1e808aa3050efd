"""What a campaign from a file must satisfy, beyond its field types. One that was played here does by construction."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from math import comb
from sys import getsizeof

from msgspec.structs import astuple

from rules.core.journal import IDS_PER_ENTRY, Entry, Event
from rules.core.ledger import Ledger
from rules.core.names import fold
from rules.core.records import Key, Record
from rules.maintenance.text_fields import owners, text_fields, texts
from rules.table.cast import Character, Figure, Merged, figure, is_hidden
from rules.table.invariants import faults

YEARS = range(2001, 3000)
MAX_NUMBER = 9 * 10**11  # Short of the highest that an entry can have, so that play can go on.
MAX_ACTION = 100
MAX_INTERACTION = 20
SLOT_USES = 4  # A sentence that repeats a long quote hundreds of times would swell every view of it.

# The largest real entry is a GM's roll for 500 characters. For each, it has one change and up to 21 events.
MAX_EVENTS = 12_000
MAX_CHANGES = 50_000
MAX_UNDONE = 1000
MAX_SLOTS = 12
MAX_SLOT_NAME = 32
MAX_SIDES = 1_000_000
_SPARE_EVENTS, _EVENTS_A_CHANGE = 100, 25
_SPARE_DICE, _DICE_AN_EVENT = 2000, 3
_SPARE_NAMES, _NAMES_AN_EVENT = 100, 3

# In a whole journal. Prep reads the recent pairings, and /forget-me holds all the different words.
MAX_PAIRINGS = 400_000
MAX_WORD_BYTES = 60_000_000
_BYTES_TO_FILE_WORDS = 100
_RECENT_RECORDS = 500

_ID_TO_COME = "an id is one that the journal has not given out"


def campaign_faults(records: Sequence[Record], last_entry: int) -> Iterator[tuple[Record | None, str]]:
    """Each fault, with the record that has it, if only one does. Stop at the first: later checks rely on earlier."""
    ledger = Ledger(records)
    names: dict[tuple[str, bool], Figure] = {}
    for record in records:
        if ledger.find(type(record), *record.key) is not record:
            yield record, "it is in the file twice"
        for fault in _record_faults(record, last_entry):
            yield record, fault
        if not all(figure(ledger, who) for who in record.refers_to):
            yield record, "it points at someone who is not in the cast"
        if isinstance(record, Merged) and (gone := figure(ledger, record.old)):
            yield gone, "they were merged away, but are still in the cast"
        if isinstance(record, Figure):
            namesake = names.setdefault((fold(record.name), is_hidden(record)), record)
            if namesake is not record:
                yield record, f"they share a name with {namesake.name}"
    for fault in faults(ledger):
        yield _culprit(ledger, fault), fault


def _culprit(ledger: Ledger, fault: str) -> Record | None:
    with suppress(KeyError):  # A record's own checks may look up what the fault says is missing.
        return next((record for record in ledger if fault in record.faults(ledger)), None)
    return None


def excesses(entry: Entry[Record]) -> Iterator[str]:
    """How an entry is larger than any that play makes."""
    events = entry.events
    dice = sum([len(throw.faces) or 1 for event in events for throw in event.throws])
    for count, plural, most in (
        (len(entry.changes), "changes", MAX_CHANGES),
        (len(events), "events", min(MAX_EVENTS, _SPARE_EVENTS + _EVENTS_A_CHANGE * len(entry.changes))),
        (dice, "dice", _SPARE_DICE + _DICE_AN_EVENT * len(events)),
        (sum([len(event.cast) for event in events]), "names", _SPARE_NAMES + _NAMES_AN_EVENT * len(events)),
        (max(map(_slots, events), default=0), "names and quotes in one event", MAX_SLOTS),
        (len(entry.undoes), "undone entries", MAX_UNDONE),
    ):
        if count > most:
            yield f"it has {count:,} {plural}, and the limit for such an entry is {most:,}"


class Totals:
    """What a whole journal adds up to, where some command must hold all of it in memory."""

    def __init__(self) -> None:
        self._pairings = self._word_bytes = 0
        self._seen: set[int] = set()
        self._recent: set[Record] = set()  # Most changes start from a record that was just counted.

    def add(self, entry: Entry[Record]) -> None:
        for event in entry.events:
            if event.cast and not event.routine:
                self._pairings += comb(len(event.cast), 2) or 1
            for who in event.cast.values():
                self._count(who.name)
            for person in event.people.values():
                self._count(person.name)
            for quote in event.quotes.values():
                self._count(quote)
        for record in [each for change in entry.changes for each in (change.before, change.after) if each]:
            if text_fields(type(record)) and record not in self._recent:
                self._add_record(record)

    def _add_record(self, record: Record) -> None:
        if len(self._recent) >= _RECENT_RECORDS:
            self._recent.clear()
        self._recent.add(record)
        # For these records, /forget-me also notes whose the words are.
        owner = record.key if isinstance(record, Character) or len(owners(record)) > 1 else ()
        for text in texts(record):
            self._count(text, owner)

    def _count(self, words: str, owner: Key = ()) -> None:
        if (mark := hash((words, owner))) not in self._seen:
            self._seen.add(mark)
            self._word_bytes += getsizeof(words) + _BYTES_TO_FILE_WORDS

    def faults(self) -> Iterator[str]:
        if self._pairings > MAX_PAIRINGS:
            yield f"names come up, alone or in pairs, more than {MAX_PAIRINGS:,} times"
        if self._word_bytes > MAX_WORD_BYTES:
            yield f"its different names and notes would take more than {MAX_WORD_BYTES // 10**6} MB of memory"


def numbering_faults(numbers: Sequence[int]) -> Iterator[tuple[int, str]]:
    """Each fault, with its place in the journal. Numbers must rise, and may skip."""
    previous = 0
    for place, number in enumerate(numbers, 1):
        if not 0 < number <= MAX_NUMBER:
            yield place, f"its number must be from 1 to {MAX_NUMBER:,}"
        if number <= previous:
            yield place, f"it is numbered {number} and follows {previous}, so entries are repeated or out of order"
        previous = number


def entry_faults(entry: Entry[Record], numbers: Sequence[int]) -> Iterator[str]:
    """`numbers` are those of its whole journal, in order."""
    last_entry, interaction = numbers[-1], entry.interaction or "0"
    if entry.at.year not in YEARS:
        yield "its date is out of range"
    if len(entry.action) > MAX_ACTION or len(interaction) > MAX_INTERACTION or not interaction.isdecimal():
        yield "its action or interaction is not one of mine"
    for undone in entry.undoes:
        if undone >= entry.number or numbers[bisect_left(numbers, undone)] != undone:
            yield "it undoes an entry that does not come before it"
    if not entry.events:
        yield "it tells of nothing"
    for event in entry.events:
        yield from _event_faults(event, last_entry)
    changed: set[tuple[type[Record], Key]] = set()
    for change in entry.changes:
        sides = [record for record in (change.before, change.after) if record]
        keys = {(type(record), record.key) for record in sides}
        if len(keys) != 1 or keys <= changed:
            yield "one of its changes is empty, repeated or of two different records"
        changed |= keys
        for record in sides:
            yield from _record_faults(record, last_entry)


def _slots(event: Event) -> int:
    return len(event.cast) + len(event.people) + len(event.quotes)


def _event_faults(event: Event, last_entry: int) -> Iterator[str]:
    longest_slot = max(map(len, (*event.cast, *event.people, *event.quotes)), default=0)
    if event.sentence.count("$") > SLOT_USES * (1 + _slots(event)) or longest_slot > MAX_SLOT_NAME:
        yield "its sentence is not one of mine"
    for who in event.cast.values():
        if not _was_given_out(who.id, last_entry):
            yield f"{who.name} has an id that the journal has not given out"
    for throw in event.throws:
        if throw.sides > MAX_SIDES:
            yield f"a die has more than {MAX_SIDES:,} sides"
        if throw.faces and not 1 <= min(throw.faces) <= max(throw.faces) <= throw.sides:
            yield "a die shows a face that it does not have"


def _record_faults(record: Record, last_entry: int) -> Iterator[str]:
    made = record.old if isinstance(record, Merged) else getattr(record, "id", None)
    if made is not None and not _was_given_out(made, last_entry):
        yield _ID_TO_COME
    for value in astuple(record):
        if type(value) is datetime and value.year not in YEARS:
            yield f"a date is out of range: I take the years {YEARS[0]} to {YEARS[-1]}"


def _was_given_out(made: int, last_entry: int) -> bool:
    """A later id would be given out again, and the newcomer would overwrite its owner."""
    return 0 < made < (last_entry + 1) * IDS_PER_ENTRY
