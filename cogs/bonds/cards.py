"""How bonds, meters and objectives read."""

from bot.commands.context import Context
from bot.messages.text import aside, bold, escape
from rules.bonds.meters import Notches
from rules.bonds.objectives import Objective
from rules.bonds.slots import MAX_VALUE, Bond, BondRequest
from rules.core.fields import Mention
from rules.table.campaign import Gm

BAR = 10


def title(ctx: Context, bond: Bond) -> str:
    return f"{ctx.name(bond.pc)}'s {bond.slot}: {ctx.name(bond.target)}"


def whose(ctx: Context, bond: Bond) -> str:
    return f"{bold(ctx.name(bond.target))} as {bold(ctx.name(bond.pc))}'s {bond.slot}"


def ends(ctx: Context, bond: Bond) -> tuple[Mention, Mention]:
    """Its holder and its target, for a sentence of history."""
    return Mention(bond.pc, ctx.name(bond.pc)), Mention(bond.target, ctx.name(bond.target))


def gauge(before: int, after: int) -> str:
    filled = -(-after * BAR // MAX_VALUE)  # Rounded up, so that only 0% looks empty.
    was = f"{before}% → " if before != after else ""
    return f"{'▰' * filled}{'▱' * (BAR - filled)} {was}**{after}%**"


def quoted(words: str) -> list[str]:
    return [f"> {escape(words)}"] if words else []


def bond_line(ctx: Context, bond: Bond) -> str:
    return f"{bond.slot}: {bold(ctx.name(bond.target))} {bond.value}%{aside(bond.description)}"


def request_line(ctx: Context, request: BondRequest) -> str:
    return f"⏳ Waiting for a GM: {whose(ctx, request.bond)}"


def objective_line(ctx: Context, objective: Objective) -> str:
    claim = ", waiting for a GM's `/objective complete`" if objective.claimed else ""
    return f"🎯 Objective: {whose(ctx, objective.bond)}, at {objective.score}%{claim}"


def meter_line(before: Notches, after: Notches) -> str:
    def value(old: int, new: int, unit: str = "") -> str:
        return f"{new}{unit}" if old == new else f"{old}{unit} → **{new}{unit}**"

    abilities = (f"{name} {value(before.abilities[name], now, '%')}" for name, now in after.abilities.items())
    gap = " · " if before == after else "\n"  # With arrows, one line is too wide for a phone.
    return f"**{after.meter}** {value(before.hardened, after.hardened)}{gap}{' · '.join(abilities)}"


def gms(ctx: Context) -> list[str]:
    """Whom to ping for a GM's decision."""
    return [gm.user for gm in ctx.draft.all(Gm) if gm.user != ctx.user.id]
