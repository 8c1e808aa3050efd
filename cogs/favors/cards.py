"""How standing, Favors and complications read."""

from bot.commands.context import Context
from bot.messages.cards import Colour
from bot.messages.text import aside, bold, counted, escape
from rules.favors import favors
from rules.favors.complications import Complication, Trouble
from rules.favors.downtime import this_downtime
from rules.favors.favors import Favor
from rules.favors.standing import Introduction, Standing, helps_as, level_name, open_request
from rules.table.cast import Npc

MEANINGS = {
    -3: "Hunts the party down to thwart it.",
    -2: "Thwarts the party on sight, even at a cost.",
    -1: "Helps only for a strong reason, and hinders when it is easy.",
    0: "Needs a reason to help or to hinder.",
    1: "Helps in small ways, unless given a reason not to.",
    2: "Helps, unless it would cost them dearly.",
    3: "Goes out of their way to help, within reason.",
}
TITLES = {
    Trouble.FRIEND_IN_NEED: "A friend in need",
    Trouble.GRUDGE: "A new enemy",
    Trouble.WANTED: "Wanted by the law",
    Trouble.BLACKLISTED: "Blacklisted",
    Trouble.DEBT: "A favor owed",
    Trouble.AILMENT: "An ailment",
}
STAGES = ("harmless for now", "hard to ignore", "serious", "dire")


def colour_of(level: int) -> Colour:
    return Colour.GOOD if level > 0 else Colour.BAD if level < 0 else Colour.QUIET


def level_line(lead: str, level: int, was: int | None = None) -> str:
    arrow = "" if was in (None, level) else f"{level_name(was)} → "
    return f"{lead}: {arrow}**{level_name(level)}**\n> {MEANINGS[level]}"


def standing_line(ctx: Context, standing: Standing) -> str:
    level, npc = standing.level, ctx.draft.get(Npc, standing.npc)
    mark = "🟢" if level > 0 else "🔴" if level < 0 else "⚪"
    return f"{mark} {bold(npc.label)} · {level_name(level)}{aside(standing.service)} · {MEANINGS[level]}"


def occasion(ctx: Context, npc: int) -> str:
    """Why an NPC counts for more than their standing just now."""
    reasons = ["the first meeting"] if ctx.draft.find(Introduction, npc) else []
    if request := open_request(ctx.draft, npc):
        reasons.append("the Favor pushed" if request.is_pushed else "the Favor called in")
    return " and ".join(reasons)


def lift_line(ctx: Context, npc: int) -> str:
    return f"🤝 {bold(ctx.name(npc))} counts as {level_name(helps_as(ctx.draft, npc))} for {occasion(ctx, npc)}."


def holdings(ctx: Context) -> str:
    held, locked = len(ctx.draft.all(Favor)), len(favors.locks(ctx.draft))
    if not held:
        return "The party holds no Favors"
    return f"The party holds {counted(held, 'Favor')}" + (f" ({locked} locked)" if locked else "")


def stage_name(stage: int) -> str:
    return f"{stage}, {STAGES[min(stage, len(STAGES)) - 1]}"


def effect(ctx: Context, complication: Complication) -> str:
    """What it does today, and the way out."""
    match complication.trouble:
        case Trouble.FRIEND_IN_NEED:
            return "Whoever owes the Favor is in trouble. It is locked until the party helps them."
        case Trouble.GRUDGE if complication.enemy:
            return f"{bold(ctx.name(complication.enemy))} bears a grudge until appeased."
        case Trouble.GRUDGE:
            return "Someone Neutral becomes an Opponent until appeased. The GM says who."
        case Trouble.WANTED if complication.hiding_through:
            return f"Lying low: no carousing until downtime {complication.hiding_through} ends, or the fine is paid."
        case Trouble.WANTED:
            return "No more carousing until they pay a fine of one coin, or lie low for a downtime."
        case Trouble.BLACKLISTED if complication.venue:
            return f"Barred from {bold(complication.venue)} until they make amends. Other venues are open."
        case Trouble.BLACKLISTED:
            return f"No carousing with {escape(complication.skill) or 'that skill'} until they find a new venue."
        case Trouble.DEBT:
            return "Someone else will call in a favor first. The one earned is locked until that is repaid."
        case Trouble.AILMENT:
            stage = stage_name(complication.stage(this_downtime(ctx.draft)))
            return f"Stage {stage}. It worsens each downtime until cured."


def dated_title(complication: Complication) -> str:
    """A PC carouses once a downtime, so its number tells two of a kind apart."""
    return f"{TITLES[complication.trouble]} (downtime {complication.downtime})"


def complication_line(ctx: Context, complication: Complication) -> str:
    return f"⚠️ {bold(ctx.name(complication.pc))} · {dated_title(complication)}. {effect(ctx, complication)}"
