"""The closing prompt, and how a button names a session."""

from bot.cog import mechanics
from bot.commands.context import Context
from bot.messages.cards import Button, Card, Colour, Control, Menu
from rules.table.sessions import present


def closing_prompt(ctx: Context, title: str, *extra: Control) -> Card:
    """What is left to do at a session's end. The changes that each mechanic may have seen share one menu."""
    lines: list[str] = []
    controls: list[Control] = []
    changes: list[Button] = []
    for mechanic in mechanics(ctx):
        prompt = mechanic.prompt(ctx)
        lines += (f"{mechanic.emoji} {line}" for line in prompt.lines)
        controls += prompt.controls
        changes += (each._replace(label=f"{mechanic.emoji} {each.label}") for each in prompt.changes)
    if changes:
        lines.append("✏️ Did any tie grow, fade or begin?")
        controls.append(Menu("Record a change…", changes))
    players = dict.fromkeys(pc.player for pc in present(ctx.draft, ctx.session.number) if pc.player)
    return Card(title, lines or ["Nothing needs settling."], [*controls, *extra], Colour.MIXED, pings=list(players))


def this_one(ctx: Context) -> dict[str, int]:
    """What a button carries to name the session. One that is dropped and played later has the same number."""
    return {"number": ctx.session.number, "since": ctx.session.timestamp}
