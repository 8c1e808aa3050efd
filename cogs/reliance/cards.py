"""How motivations and points read, and the one way that a change to them is staged."""

from bot.commands.context import Context
from bot.messages.cards import Button, Call
from bot.messages.text import bold, counted
from rules.reliance.motivations import Motivation
from rules.reliance.points import Holdings
from rules.reliance.severances import SeveranceDue


def change(before: int, after: int) -> str:
    return f"**{after}**" if before == after else f"{before} → **{after}**"


def nature(motivation: Motivation) -> str:
    if not motivation.severance:
        return motivation.kind
    return f"{motivation.kind}, {'dormant' if motivation.severance.dormant else 'strained'}"


def due_words(due: SeveranceDue) -> str:
    when = f"sets in after {counted(due.days, 'more rest')}" if due.days else "is due"
    return f"a {due.kind.degree} severance {when}"


def dormancy_line(motivation: Motivation) -> str:
    name = bold(motivation.name)
    if motivation.severance and not motivation.severance.dormant:
        return f"💢 {name} wakes, and can be exploited for −1d{motivation.kind.sides}."
    return f"💤 {name} is dormant, and {'can be exploited for only −1d4' if motivation.strained else 'not strained'}."


def getting_points(held: Holdings) -> list[Button]:
    """The next step for a character who has no points at all."""
    if held.total or held.strain.owed:
        return []
    whose = {"character": held.strain.pc}
    if not held.strain.score:
        return [Button("Type in the Strain Score", Call("strain score", whose)).primary()]
    return [Button("Rest to gain points", Call("reliance rest", whose)).primary().once()]


def keep(ctx: Context, before: Holdings, after: Holdings) -> list[str]:
    """Stage the difference, and return a line for each thing that moved."""
    lines = []
    if after.strain != before.strain:
        ctx.draft.put(after.strain)
    kept = {each.id: each for each in after.motivations}
    for was in before.motivations:
        now = kept.get(was.id)
        if now is None:
            ctx.draft.drop(was)
        elif now != was:
            ctx.draft.put(now)
            if now.points != was.points:
                lines.append(f"{bold(now.name)}: {change(was.points, now.points)}")
            if was.severance and now.severance and was.severance != now.severance:
                lines.append(dormancy_line(now))
    if before.strain.unassigned != after.strain.unassigned:
        lines.append(f"Unassigned: {change(before.strain.unassigned, after.strain.unassigned)}")
    return lines
