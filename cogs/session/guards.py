"""What the buttons on sessions act on, and what a stale press shows."""

from bot.commands.context import Context
from bot.commands.guards import Guard
from bot.messages.cards import Card
from bot.messages.text import moment
from cogs.session.cancel import did_not_play
from cogs.session.cards import this_one
from cogs.session.catch_up import go_on, we_played
from cogs.session.end import end_now, snooze
from cogs.session.reopen import drop_and_reopen
from cogs.session.start import start
from rules.core.ledger import Ledger
from rules.table.sessions import Reminder, Session


def _session(ledger: Ledger) -> object:
    session = ledger.get(Session)
    return session.number, session.running, session.since


def _reminder(ledger: Ledger) -> object:
    reminder = ledger.find(Reminder)
    return _session(ledger), reminder and reminder.at


def _present(ctx: Context) -> Card:
    number, this = ctx.session.number, this_one(ctx)
    if not (ctx.session.running and ctx.session.started):
        line = f"Session {ctx.session.next_to_end} has not begun."
        return Card(lines=[line], controls=[start.button("GM: start a session")])
    lines, controls = [f"Session {number} is running."], [end_now.button("GM: end it", **this).once()]
    if reminder := ctx.draft.find(Reminder):
        lines.append(f"I will call for its close {moment(reminder.at)}.")
    return Card(lines=lines, controls=controls)


_ON_THE_SESSION = (start, go_on, we_played, end_now, did_not_play, drop_and_reopen)
GUARDS = dict.fromkeys(_ON_THE_SESSION, Guard(_session, _present)) | {snooze: Guard(_reminder, _present)}
