"""Standing and Favors."""

from collections.abc import Sequence
from functools import cache

from bot.actions.act import Act
from bot.cog import Mechanic, Prompt
from bot.messages.text import chances, counted, names
from cogs.favors.cards import complication_line, holdings, lift_line, standing_line
from cogs.favors.carousing import carouse
from cogs.favors.complications import complication
from cogs.favors.downtime import downtime, next_button
from cogs.favors.favors import favor
from cogs.favors.guards import GUARDS
from cogs.favors.negotiating import negotiate
from cogs.favors.standing import adjust, standing, standings
from rules.favors import MECHANIC, checks
from rules.favors.complications import Complication
from rules.favors.downtime import MAX_COINS, Carousal, has_caroused, this_downtime
from rules.favors.favors import Favor
from rules.favors.standing import NEUTRAL, CalledFavor, helps_as, level_name, lifted
from rules.table.campaign import Checks
from rules.table.cast import Character

COINS_SHOWN = (0, 1, 2, 3, 5, MAX_COINS)
WORTH_PREPARING = 2  # From this far either side of Neutral, an NPC takes sides at a cost.


def _in_play(act: Act) -> bool:
    """As far as players can tell: a hidden NPC's standing must not make a section appear."""
    ledger = act.ledger
    return bool(ledger.all(Carousal) or ledger.all(Favor) or ledger.all(Complication) or standings(act, secrets=False))


@cache
def _chances(style: Checks, modifier: int) -> str:
    exact = checks.chances(checks.check_of(style, None, modifier))
    return chances({outcome.removesuffix(" success"): chance for outcome, chance in exact.items()})


class Favors(Mechanic):
    key = MECHANIC
    title = "Standing and Favors"
    emoji = "🍻"
    slash = (standing, negotiate, carouse, favor, complication, downtime)
    guards = GUARDS
    has_creation = False
    primer = (
        "Each NPC or faction regards the party from Rival −3 to Ally +3. The GM uses `/standing set`, "
        "and `/negotiate` adds the level to your roll.",
        "Once a downtime, `/carouse` earns the party a Favor or two. Coins help, and failing brings a complication.",
        "Spend a Favor on a new contact with `/favor know-a-guy`, or on an old one with `/favor call-in`.",
        "`/complication list` shows the way out of each. The GM moves time on with `/downtime next`.",
    )

    def sheet(self, act: Act, pc: Character) -> Sequence[str]:
        if not _in_play(act):
            return ()
        earned = sum(each.earner.id == pc.id for each in act.ledger.all(Favor))
        state = "Has caroused" if has_caroused(act.ledger, pc.id) else "Has not caroused"
        lines = [
            f"{holdings(act)}{f', {earned} earned by this character' if earned else ''}.",
            f"{state} in downtime {this_downtime(act.ledger)}.",
            *(complication_line(act, each) for each in act.ledger.of(Complication, pc.id)),
        ]
        if known := standings(act, secrets=False):
            lines.append(f"The party has a standing with {counted(len(known), 'name')}: `/standing list`")
        return lines

    def odds(self, act: Act, pc: Character) -> Sequence[str]:
        if not _in_play(act):
            return ()
        style = act.campaign.checks
        skill = "one die of skill" if style is Checks.POOL else "2d6 and no skill bonus"
        known = [*(each.npc for each in standings(act, secrets=False)), *lifted(act.ledger)]
        levels = sorted({NEUTRAL, *(helps_as(act.ledger, npc) for npc in known)})
        return [
            f"*Carousing, with {skill}. Each further point of skill counts as a coin.*",
            *(f"**{counted(coins, 'coin')}:** {_chances(style, coins)}" for coins in COINS_SHOWN),
            f"*Negotiating, with {skill}.*",
            *(f"**{level_name(level)}:** {_chances(style, level)}" for level in levels),
        ]

    def prep(self, act: Act) -> Sequence[str]:
        # Unless a GM asks for it, prep goes to the report channel, which players may be able to read.
        private = act.call.action == "session prep" or not act.campaign.report_channel
        known = standings(act, secrets=act.sees_secrets and private)
        return [
            *([f"{holdings(act)}."] if act.ledger.all(Favor) else []),
            *(complication_line(act, each) for each in act.ledger.all(Complication)),
            *(lift_line(act, npc) for npc in lifted(act.ledger)),
            *(standing_line(act, each) for each in known if abs(each.level) >= WORTH_PREPARING),
        ]

    def prompt(self, act: Act) -> Prompt:
        if not _in_play(act):
            return Prompt()
        lines = [f"{holdings(act)}."] if act.ledger.all(Favor) else []
        if troubled := dict.fromkeys(act.name(each.pc) for each in act.ledger.all(Complication)):
            lines.append(f"Complications hang over {names(troubled)}: `/complication list`")
        return Prompt(lines, [next_button(act)], [adjust.button("GM: a standing changed")])

    def session_ended(self, act: Act) -> None:
        # Those that lapse with this session stay for one more, in case it is reopened.
        act.drop(*(each for each in act.ledger.all(CalledFavor) if each.session < act.session.last_ended))
