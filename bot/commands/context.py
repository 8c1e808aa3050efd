"""One action in progress: what a handler reads, and what it wants changed, told and sent."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypeVar

import discord
from msgspec.structs import replace

from bot.commands.origin import Origin
from bot.messages.cards import Button, Call, Card, Control, RefusalWithButtons, stamp_of
from bot.messages.events import name_now, sentence
from data.campaigns import OpenCampaign
from rules.core.dice import Faces, Throw, thrown, typed_in
from rules.core.fields import Mention, Person
from rules.core.journal import IDS_PER_ENTRY, Event
from rules.core.ledger import Change
from rules.core.records import Key, Record
from rules.core.refusal import Refusal
from rules.table.campaign import Campaign, Gm
from rules.table.cast import Character, Figure, Npc, is_hidden, mention
from rules.table.sessions import Session

if TYPE_CHECKING:
    from bot.client import Bondkeeper

R = TypeVar("R", bound=Record)
Part = Figure | Mention | Person | str


class Outgoing(NamedTuple):
    """A card for the outbox. See `OutboxMessage`."""

    recipient: str
    card: Card
    key: str = ""
    for_gms: bool = False
    if_closed: str = ""


class Context:
    """The ledger shows a handler its own changes, so an async handler does all its awaiting before the first."""

    def __init__(self, bot: Bondkeeper, held: OpenCampaign, call: Call, origin: Origin | None = None) -> None:
        self.bot = bot
        self.call = call
        self.campaign_id = held.id
        self.ledger = held.ledger
        self.number = held.last_entry + 1
        self.now = discord.utils.utcnow()
        self.actor = origin and origin.user  # None is a timer.
        self._origin = origin
        self.is_gm = bool(origin and held.ledger.find(Gm, origin.user.id))

        self.changes: dict[tuple[type[Record], Key], Change[Record]] = {}
        self.events: list[Event] = []
        self.outgoing: list[Outgoing] = []
        self.throws: list[Throw] = []
        self.secret = False  # It touches a hidden NPC, so it is for GMs only.
        self.personal = False  # See `Entry`.
        self.undoes: tuple[int, ...] = ()

        self.picked: dict[str, int] = {}  # What each name option turned out to mean.
        self.acting_for: Character | None = None
        self.newcomers: dict[str, Npc] = {}  # The NPCs that name options have created.
        self.request = origin and str(origin.interaction.id)  # What this answers. No request is answered twice.
        self._ids_used = 0
        self._throws_told = 0

    @property
    def origin(self) -> Origin:
        assert self._origin, "a timer has no origin"
        return self._origin

    @property
    def user(self) -> Person:
        return self.origin.user

    @property
    def campaign(self) -> Campaign:
        return self.ledger.get(Campaign)

    @property
    def session(self) -> Session:
        return self.ledger.get(Session)

    @property
    def at_table(self) -> bool:
        """Whether this came from one of the campaign's own channels, rather than a DM or the report channel."""
        return bool(self._origin and self.bot.campaigns.at(self._origin.places) == self.campaign_id)

    @property
    def channel(self) -> str:
        """Where posts for the whole table go."""
        return self.origin.channel if self.at_table else self.campaign.home

    @property
    def sees_secrets(self) -> bool:
        return self.is_gm and not self.call.shared

    def can_see(self, who: Figure | None) -> bool:
        return self.sees_secrets or not is_hidden(who)

    def play(self, pc: Character) -> None:
        """Act as a PC. Players may act only as their own, and a GM as any."""
        if pc.player != self.user.id:
            if not self.is_gm:
                raise Refusal(f"{pc.name} is another player's character. Only they or a GM can do that.")
            self.acting_for = pc

    def name(self, who: int | Mention) -> str:
        """The plain name behind an id field or a mention, safe to show to anyone."""
        if isinstance(who, Mention):
            return name_now(self.ledger, who, secrets=False)
        found = self.ledger.find(Character, who) or self.ledger.find(Npc, who)
        named = found or self.changes[Character, (who,)].before  # This action may have just removed them.
        assert isinstance(named, Figure)
        return named.name

    def new_id(self) -> int:
        self._ids_used += 1
        assert self._ids_used < IDS_PER_ENTRY
        return self.number * IDS_PER_ENTRY + self._ids_used

    def put(self, record: R) -> R:
        """Add a record, or replace the one with its key."""
        for who in record.refers_to:
            npc = self.ledger.find(Npc, who)
            if npc and npc.hidden and not record.suits_hidden_npc:
                raise Refusal(f"{npc.name} is hidden, and can hold only a note and a standing. See `/npc edit`.")
        self.stage(type(record), record.key, record)
        return record

    def drop(self, *records: Record) -> None:
        for record in records:
            self.stage(type(record), record.key, None)

    def stage(self, kind: type[Record], key: Key, after: Record | None) -> None:
        current = self.ledger.find(kind, *key)
        if current == after:
            return
        self.ledger.apply(Change(current, after))
        earlier = self.changes.pop((kind, key), None)
        before = earlier.before if earlier else current
        if before != after:
            self.changes[kind, key] = Change(before, after)

    def unstage(self) -> None:
        """Put the ledger back as it was committed."""
        for change in self.changes.values():
            self.ledger.apply(change.reversed())

    def roll(self, count: int, sides: int, rolled: str | None = None) -> Faces:
        """Roll dice, or read the typed ones. They go into the journal with the next event."""
        if rolled is None:
            return self.note_throw(thrown(self.bot.chance, count, sides))
        return self.note_throw(typed_in(rolled, count, sides))

    def note_throw(self, throw: Throw) -> Faces:
        if throw.typed and not self.campaign.typed_dice:
            raise Refusal("This campaign has typed-in dice switched off. Leave them out and I will roll.")
        self.throws.append(throw)
        return throw.faces

    def tell(self, words: str, /, *, gm_only: bool = False, only_for: str | None = None, **parts: Part) -> str:
        """Record an event, and return it as markdown for the reply."""
        event = self.record(words, gm_only=gm_only, only_for=only_for, routine=False, **parts)
        return sentence(self.ledger, event, secrets=self.secret)

    def record(
        self, words: str, /, *, gm_only: bool = False, only_for: str | None = None, routine: bool = False, **parts: Part
    ) -> Event:
        """Add a sentence to the history.

        `words` is ours alone, in the past tense, with a $slot for each name and for anything that a user wrote.
        """
        cast: dict[str, Mention] = {}
        people: dict[str, Person] = {}
        quotes: dict[str, str] = {}
        for slot, part in parts.items():
            if isinstance(part, Character):
                cast[slot] = mention(part)
            elif isinstance(part, Npc):
                cast[slot] = mention(part)
                self.secret |= part.hidden
            elif isinstance(part, Mention):
                cast[slot] = Mention(part.id, self.name(part))
            elif isinstance(part, Person):
                people[slot] = part
            else:
                quotes[slot] = part
        throws, self._throws_told = tuple(self.throws[self._throws_told :]), len(self.throws)
        event = Event(words, cast, people, quotes, throws, gm_only or self.secret, only_for, routine)
        self.events.append(event)
        return event

    def post(self, card: Card, channel: str | None = None) -> None:
        """Send the table a message besides the reply."""
        self.outgoing.append(Outgoing(f"#{channel or self.channel}", card))

    def dm(self, user: str, card: Card, *, if_closed: str = "") -> None:
        self.outgoing.append(Outgoing(f"@{user}", card, if_closed=if_closed))

    def brief_gms(self, card: Card, *, key: str = "", if_closed: str = "") -> None:
        """DM each GM, or post in the report channel. Using a `key` again edits that message."""
        channel = self.campaign.report_channel
        recipients = [f"#{channel}"] if channel else [f"@{gm.user}" for gm in self.ledger.all(Gm)]
        self.outgoing += (Outgoing(recipient, card, key, True, if_closed) for recipient in recipients)

    def again(self, **options: object) -> Call:
        """This action as a call for a button, meaning the same names, with some options changed."""
        # A refusal takes back a new NPC, so its name stays as it was typed.
        known = {name: found for name, found in self.picked.items() if name not in self.newcomers}
        return Call(self.call.action, self.call.options | known | options)

    def confirm(self, question: str, label: str, *alternatives: Control) -> None:
        """Go on only once the user has pressed a button to say so."""
        if not self.has_confirmed(question):
            raise RefusalWithButtons(question, self.confirming(question, label).danger(), *alternatives)

    def has_confirmed(self, question: str) -> bool:
        """A yes counts only for the question as it was worded, so one whose facts have moved is asked again."""
        confirmed = self.call.confirmed
        return confirmed if isinstance(confirmed, bool) else stamp_of(question) in confirmed

    def confirming(self, question: str, label: str) -> Button:
        """A button that takes this action again, with a yes to one more question."""
        earlier = self.call.confirmed if isinstance(self.call.confirmed, list) else []
        return Button(label, replace(self.again(), confirmed=[*earlier, stamp_of(question)], once=True))

    def pager(self, page: int, *, more: bool, of: Call | None = None) -> list[Control]:
        turns = [("◀ Back", page - 1)] * (page > 0) + [("More ▶", page + 1)] * more
        return [Button(label, replace(of or self.again(), page=to)) for label, to in turns]
