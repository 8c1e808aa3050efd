"""A session's opening and closing posts, and how a button names a session.

Each post is made from the campaign and the session's number alone, whoever has acted.
"""

from bot.cog import mechanics
from bot.commands.context import Context
from bot.messages.cards import Button, Card, Colour, Control, Menu, Reference
from bot.messages.text import moment, names
from cogs.common.mechanics import has_closing_rolls
from cogs.common.reach import no_bot_warning
from cogs.recap import previously_on
from rules.table.roster import roster
from rules.table.session_moves import last_before
from rules.table.sessions import Session, present

# The modules of these actions import this one.
JOIN = Reference("session.join", "number", "since")
ADD_PLAYERS = Reference("session.add-players", "number")
SNOOZE = Reference("session.snooze", "number", "since")
END = Reference("session.end", "number", "since")
DID_NOT_PLAY = Reference("session.cancel", "number", "since")

ROSTER_SHOWN = 30


def opening_post(ctx: Context, number: int) -> Card:
    session = ctx.draft.get(Session, number)
    ending = "Closing rolls" if has_closing_rolls(ctx) else "Time is up"
    lines = [
        f"{ending}: {moment(session.until, 't')}, {moment(session.until)}."
        if session.until
        else "It has no set length, so use `/session end` when the story pauses."
    ]
    controls: list[Control] = []
    for mechanic in mechanics(ctx):
        with ctx.draft.looking_at(number):
            part = mechanic.opening(ctx)
        lines += (f"{mechanic.emoji} {line}" for line in part.lines)
        controls += part.controls
    last = last_before(ctx.draft, session)
    controls += previously_on(last.number if last else None)
    if session.sign_up:
        lines.append(roster_line(ctx, number))
        controls += [
            JOIN.button("Join", **naming(session)).primary(),
            ADD_PLAYERS.button("GM: add players", number=number),
        ]
    return Card(f"Session {number} begins", [*lines, *no_bot_warning(ctx)], controls, Colour.GOOD)


def roster_line(ctx: Context, number: int) -> str:
    playing = names((player.name for player in roster(ctx.draft, number)), ROSTER_SHOWN)
    return f"Playing: {playing}." if playing else "Only those who join are pinged, and only their dice can expire."


def reminder_post(ctx: Context, number: int) -> Card:
    this = naming(ctx.draft.get(Session, number))
    buttons = (
        SNOOZE.button("Snooze 30 min", **this),
        END.button("End session", **this).once(),
        DID_NOT_PLAY.button("We didn't play", **this).once(),
    )
    return _closing_prompt(ctx, number, f"Session {number}: time is up", *buttons)


def closing_post(ctx: Context, number: int) -> Card:
    return _closing_prompt(ctx, number, f"Session {number} has ended")


def _closing_prompt(ctx: Context, number: int, title: str, *extra: Control) -> Card:
    """What is left to do at a session's end. The changes that each mechanic may have seen share one menu."""
    lines: list[str] = []
    controls: list[Control] = []
    changes: list[Button] = []
    for mechanic in mechanics(ctx):
        with ctx.draft.looking_at(number):
            prompt = mechanic.prompt(ctx)
        lines += (f"{mechanic.emoji} {line}" for line in prompt.lines)
        controls += prompt.controls
        changes += (each._replace(label=f"{mechanic.emoji} {each.label}") for each in prompt.changes)
    if changes:
        lines.append("✏️ Did any tie grow, fade or begin?")
        controls.append(Menu("Record a change…", changes))
    players = dict.fromkeys(pc.player for pc in present(ctx.draft, number) if pc.player)
    return Card(title, lines or ["Nothing needs settling."], [*controls, *extra], Colour.MIXED, pings=list(players))


def naming(session: Session) -> dict[str, int]:
    """What a button carries to name the session. One that is dropped and played later has the same number."""
    return {"number": session.number, "since": session.timestamp}
