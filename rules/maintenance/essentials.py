"""What a campaign keeps through any undo: its existence, a GM, and the channel that it posts in."""

from collections.abc import Callable, Iterable

from rules.core.ledger import Change, Ledger
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.table.campaign import Archived, Campaign, Gm, Link
from rules.table.sessions import Reminder

NO_UNFOUNDING = (
    "Starting, importing, archiving or restoring a campaign can't be undone. "
    "To put it away, use `/campaign archive` or `/campaign delete`."
)


def check_essentials(
    ledger: Ledger,
    changes: Iterable[Change[Record]],
    *,
    is_taken: Callable[[str], bool],
    may_post: Callable[[str], bool],
) -> None:
    """Refuse changes that remove an essential, or bring back a channel that the user could not link.

    `is_taken` says whether a campaign is played in a channel, and `may_post` whether the user can post there.
    """
    gms, links = len(ledger.all(Gm)), len(ledger.all(Link))
    for change in changes:
        now, then = change.before, change.after
        if isinstance(change.record, Archived) or (isinstance(now, Campaign) and not then):
            raise Refusal(NO_UNFOUNDING)
        if isinstance(then, Link) and is_taken(then.place):
            raise Refusal("I can't undo that, because another campaign is now played in that channel.")
        if isinstance(now, Link) and now.place == ledger.get(Campaign).home:
            raise Refusal("I can't undo that, because I now post in that channel. Use `/campaign unlink`.")
        if not all(may_post(place) for place in _places(then) - _places(now)):
            raise Refusal("I can't undo that, because it brings back a channel that is gone or closed to you.")
        gms += isinstance(then, Gm) - isinstance(now, Gm)
        links += isinstance(then, Link) - isinstance(now, Link)
    if not (gms and links):
        raise Refusal(f"I can't undo that, because it would leave the campaign with no {'channel' if gms else 'GM'}.")


def _places(record: Record | None) -> set[str]:
    match record:
        case Link(place=place) | Reminder(channel=place):
            return {place}
        case Campaign(home=home, report_channel=reports):
            return {home, reports or home}
    return set()
