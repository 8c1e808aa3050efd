"""The buttons for a table that forgot to start or end a session."""

from bot.cog import mechanics
from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.messages.cards import Button, Card
from cogs.session import announce
from cogs.session.cards import this_one
from rules.table import session_moves
from rules.table.session_moves import check_still
from rules.table.sessions import looks_out_of_date


def catch_up(ctx: Context, length: str | None = None) -> Button:
    """The button that moves a forgotten session count on by one."""
    number = ctx.session.number
    if ctx.session.running:
        return go_on.button(f"End {number} and start {number + 1}", **this_one(ctx), length=length).primary().once()
    return we_played.button(f"We played {number + 1}: close it and roll", **this_one(ctx)).primary().once()


def stale_session_offer(ctx: Context) -> list[Button]:
    """The button, if any, for a refusal that a forgotten start or end may have caused."""
    if not looks_out_of_date(ctx.session, ctx.now):
        return []
    return [catch_up(ctx) if ctx.is_gm else nudge.button("Ask the GM to move the session on").once()]


@control("session.go-on", Access.GM)
async def go_on(ctx: Context, number: int, since: int | None = None, length: str | None = None) -> Card:
    check_still(ctx.draft, number, since, running=True)
    ended = session_moves.end(ctx.draft)
    announce.end(ctx, ended)
    card = await announce.beginning(ctx, session_moves.start_after(ctx.draft, ended, length, ctx.channel))
    for mechanic in mechanics(ctx):
        mechanic.prompt_skipped(ctx)
    return card


@control("session.we-played", Access.GM)
async def we_played(ctx: Context, number: int, since: int | None = None) -> Card:
    check_still(ctx.draft, number, since, running=False)
    return await announce.end_with_prompt(ctx, session_moves.count_as_played(ctx.draft))


@control("session.nudge", Access.TABLE)
def nudge(ctx: Context) -> Card:
    session_moves.check_out_of_date(ctx.draft)
    state = "running" if ctx.session.running else "the last one played"
    told = ctx.tell("$who asked for the session count to be moved on.", who=ctx.user)
    lines = [told, f"I still have session {ctx.session.number} as {state}."]
    return Card(lines=lines, controls=[catch_up(ctx)], pings=ctx.gms_to_ping())
