"""/downtime"""

from bot.commands.access import Access
from bot.commands.action import Group, control
from bot.commands.context import Context
from bot.messages.cards import Button, Card
from bot.messages.text import bold, counted
from cogs.favors.cards import holdings, stage_name
from cogs.favors.favors import CAROUSE
from rules.core.refusal import Refusal
from rules.favors.complications import Complication, Trouble, is_forgotten
from rules.favors.downtime import Downtime, this_downtime
from rules.table.campaign import Gm
from rules.table.cast import Character

downtime = Group("downtime", "The time between adventures")


def next_button(ctx: Context) -> Button:
    number = this_downtime(ctx.draft) + 1
    return begin.button(f"GM: begin downtime {number}", number=number)


def next_offer(ctx: Context) -> Button:
    """For a refusal. A GM cannot see a player's, so the player gets a way to post the button."""
    if ctx.is_gm:
        return next_button(ctx).once()
    return ask.button("Ask the GM for a new downtime", number=this_downtime(ctx.draft) + 1).once()


def _still_to_come(ctx: Context, number: int) -> None:
    if number != this_downtime(ctx.draft) + 1:
        raise Refusal(f"That button is from earlier. It is downtime {this_downtime(ctx.draft)} now.")


def _begin(ctx: Context) -> Card:
    number = ctx.draft.put(Downtime(this_downtime(ctx.draft) + 1)).number
    ctx.record(f"Downtime {number} began.")
    lines = ["Each character may `/carouse` once."]
    for each in ctx.draft.all(Complication):
        pc = ctx.draft.get(Character, each.pc)
        if is_forgotten(each, number):
            ctx.draft.drop(each)
            lines.append(ctx.tell("The law forgot $pc's face.", pc=pc))
        elif each.trouble is Trouble.WANTED and not pc.retired:
            state = "is lying low, and sits this one out" if each.hiding_through else "must first pay a fine or lie low"
            lines.append(f"⚠️ {bold(pc.name)} {state}.")
        elif each.trouble is Trouble.AILMENT and not pc.retired:
            stage = each.stage(number)
            lines.append(f"⚠️ {bold(pc.name)}'s ailment worsens: stage {stage - 1} → **{stage_name(stage)}**.")
    if left := len(ctx.draft.all(Complication)):
        lines.append(f"{counted(left, 'complication')} still open: `/complication list`")
    return Card(f"Downtime {number} begins", lines, [CAROUSE.primary()], footer=holdings(ctx))


@downtime.command(Access.GM)
def next_(ctx: Context) -> Card:
    """Begin a new downtime: everyone may carouse again, and complications move on."""
    return _begin(ctx)


@control("downtime.begin", Access.GM)
def begin(ctx: Context, number: int) -> Card:
    _still_to_come(ctx, number)
    return _begin(ctx)


@control("downtime.ask", Access.TABLE)
def ask(ctx: Context, number: int) -> Card:
    _still_to_come(ctx, number)
    told = ctx.tell("$who asked for a new downtime.", who=ctx.user)
    return Card(lines=[told], controls=[next_button(ctx).primary().once()], pings=[gm.user for gm in ctx.draft.all(Gm)])
