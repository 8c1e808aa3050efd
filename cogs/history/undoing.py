"""/undo"""

import re
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Annotated, Any

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import command
from bot.actions.amending import find_slip
from bot.actions.lookup import MAX_LABEL, choice_of
from bot.actions.options import MAX_SUGGESTIONS, Option
from bot.actions.undoing import MAX_QUOTED, described, is_founding, recent, take_back, undoer
from bot.messages.cards import Button, Card, Colour, Offer
from bot.messages.chronicle import event_line, headline
from bot.messages.events import may_read
from bot.messages.text import bold, shorten
from rules.core.journal import Event
from rules.core.names import tidy
from rules.core.refusal import Refusal
from rules.memory import undo_rights as rights
from rules.memory.undoing import REACH, UNDO, Deed, is_overdue

LINES_SHOWN = 10
MAX_SENTENCE = 1000


class _Change(Option):
    """Left as it was typed, since finding it means reading the journal. A button passes the entry's number."""

    suggests = True
    high = MAX_LABEL

    def read(self, act: Act, name: str, value: Any, wanted: Any) -> str | int:
        return value if isinstance(value, int) else tidy(str(value))

    async def suggest(self, act: Act, typed: str) -> Sequence[str]:
        return [label for _, label in (await _search(act, typed))[0]]


def _label(act: Act, entry: Deed, typed: str) -> str:
    """An entry as the list of suggestions shows it, or nothing if it does not fit what was typed."""
    if not rights.is_suggested(undoer(act), entry, searched=bool(typed)) or not (what := described(act, entry)):
        return ""
    # Gaps in the numbers would tell a player of entries that they cannot see.
    label = f"#{entry.number} {what}" if act.is_gm else what
    short, folded = shorten(label, MAX_LABEL), label.casefold()
    return short if typed == short or all(word in folded for word in typed.casefold().split()) else ""


async def _search(act: Act, typed: str) -> tuple[list[tuple[Deed, str]], list[Deed]]:
    """The entries that fit some words, each with its label, and all the entries that were read."""
    found: list[tuple[Deed, str]] = []

    def is_enough(entry: Deed) -> bool:
        if label := _label(act, entry, typed):
            found.append((entry, label))
        return len(found) == MAX_SUGGESTIONS or rights.is_furthest(undoer(act), entry)

    return found, await recent(act, is_enough)


async def _latest(act: Act) -> tuple[Deed, list[Deed]]:
    """The entry that a plain /undo means, and all that were read. If there is any doubt, it asks."""
    entries = await recent(act, partial(rights.is_own_latest, undoer(act)))
    latest, choices = rights.meaning(undoer(act), entries)
    if not choices or is_founding(latest):
        return latest, entries
    what = shorten(_named(act, latest), MAX_QUOTED)
    if act.is_gm and latest.actor:
        question = f"The latest change is {latest.actor.name}'s: “{what}” What do you want to undo?"
    else:
        question = f"Your latest was “{what}” I rolled those dice, so only a GM can undo it. You can go further back."
    raise Offer(question, *(_button(act, entry) for entry in choices if not is_founding(entry)))


def _named(act: Act, entry: Deed) -> str:
    return described(act, entry) or "a secret change."


def _button(act: Act, entry: Deed) -> Button:
    whose = f"{entry.actor.name}'s" if entry.actor and not rights.is_own(undoer(act), entry) else "mine"
    return Button(f"Undo {whose}: {_named(act, entry)}", act.again(change=entry.number)).once()


async def _picked(act: Act, change: str | int) -> tuple[Deed, list[Deed]]:
    """The entry that was named, and all that were read."""
    numbered = re.match(r"#([0-9]{1,13})\b", change) if isinstance(change, str) and act.is_gm else None
    number = int(numbered[1]) if numbered else change if isinstance(change, int) else 0
    if number:
        entries = await recent(act, lambda entry: entry.number <= number or rights.is_furthest(undoer(act), entry))
        found = [(entry, "") for entry in entries if entry.number == number and rights.may_pick(undoer(act), entry)]
    else:
        found, entries = await _search(act, str(change))
    if len(found) > 1:
        buttons = [Button(label, act.again(change=entry.number)).once() for entry, label in found]
        raise Offer(f"“{change}” fits more than one change. Which do you mean?", *choice_of(buttons))
    if not found and act.is_gm:
        raise Refusal(f"That is not among the last {REACH} changes that can be undone. Pick one from the list.")
    if not found:
        raise Refusal("You can undo only your own latest change. A GM can undo others.")
    return found[0][0], entries


@command(Access.TABLE, UNDO)
async def undo(
    act: Act, change: Annotated[str | int | None, _Change("Which change (the latest if left out)")] = None
) -> Card:
    """Take back your latest change. A GM can take back anyone's."""
    if act.call.amends:
        entry, entries = await find_slip(act)
    else:
        entry, entries = await (_picked(act, change) if change else _latest(act))
    # Undoing can hide an NPC, remove a hidden one or change a name, so the entry is read first.
    public = None if entry.personal else headline(act.ledger, entry, None, secrets=False)
    own = headline(act.ledger, entry, act.user.id, secrets=act.is_gm)
    lines = _first_lines(act, entry, public=bool(public))
    undoing = await take_back(act, entry, entries)
    if any(is_overdue(each.after, act.now) for each in undoing.changes.values()):
        act.picked["change"] = entry.number
        act.confirm("That would bring back a wait whose time is up, so it would run out at once.", "Undo it anyway")
    if public and not may_read(act.ledger, public, None, secrets=False):
        public = None
    _tell(act, entry, public or own, public=bool(public))
    shown = [f"{bold(act.user.name)} undid:", *(f"~~{line}~~" for line in lines[:LINES_SHOWN])]
    if len(lines) > LINES_SHOWN:
        shown.append("…and the rest of that action.")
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
