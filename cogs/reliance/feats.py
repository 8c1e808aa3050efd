"""/reliance feat, and Motivated Momentum's command."""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.lookup import Playing, choice_of
from bot.commands.options import Flag, Number, Pick
from bot.messages.cards import Button, Card, Colour, RefusalWithButtons
from bot.messages.text import counted, listed
from cogs.reliance.cards import keep
from cogs.reliance.groups import reliance
from cogs.reliance.lookup import Ally, Sources
from rules.core.refusal import Refusal
from rules.reliance.feats import Feat, FeatTaken, feats_of
from rules.reliance.motivations import MAX_SCORE, Motivation
from rules.reliance.points import Holdings, check_settled, holdings_of, spent
from rules.table.cast import Character

BENEFITS = {
    Feat.DESPERATE_DEDICATION: (
        "When you invoke a Strained Motivation, a 1 or 2 can be rerolled once. "
        "With the Unsettling Casting drawback, this can be a drawback feat."
    ),
    Feat.DESPERATE_VITALITY: "`/reliance invoke` for **healing** adds your die to what one creature regains.",
    Feat.DETERMINED_CHANNELING: (
        "`/reliance invoke` for **channel energy** pays for a use of it. You need the Channel Energy class feature."
    ),
    Feat.DETERMINED_INVESTIGATOR: (
        "`/reliance invoke` for **inspiration** pays for a use of it. You need the Inspiration class feature."
    ),
    Feat.INCREDIBLE_CONVICTION: "Your major motivations roll a d12.",
    Feat.KEEP_HOLDING_OUT: "`/reliance invoke` for a **saving throw** adds your die to it.",
    Feat.MAKE_THEM_FALL: "The die that you add to an **attack** counts for its damage too.",
    Feat.MOTIVATED_MOMENTUM: (
        "Allies within 30 feet can spend your points with `/reliance momentum`. You need the War sphere."
    ),
    Feat.NOT_GIVING_UP_YET: "`/reliance invoke` for **temporary hit points** gives you a die's worth for a round.",
    Feat.PASSION_DRIVEN_MAGIC: (
        "`/reliance invoke` against **spell resistance** adds your die to the check. "
        "Out of **spell points**, invoke for 6 points to get a die's worth for a round."
    ),
}


def feat_lines(ctx: Context, pc: Character) -> list[str]:
    feats = feats_of(ctx.draft, pc.id)
    return [f"Feats: {listed(feats)}"] if feats else []


@reliance.command(Access.TABLE)
def feat(
    ctx: Context,
    character: Playing,
    name: Annotated[Feat, Pick("One of the ten Reliance feats")],
    remove: Annotated[bool, Flag("Give it up instead")] = False,
) -> Card:
    """Take a Reliance feat, or give one up."""
    taken = ctx.draft.find(FeatTaken, character.id, name)
    if remove:
        if not taken:
            raise Refusal(f"{character.name} has not taken {name}.")
        ctx.draft.drop(taken)
        return Card(lines=[ctx.tell(f"$pc gave up the feat {name}.", pc=character)], colour=Colour.QUIET)
    if taken:
        raise Refusal(f"{character.name} already has {name}.")
    ctx.draft.put(FeatTaken(character.id, name))
    return Card(lines=[ctx.tell(f"$pc took the feat {name}.", pc=character), BENEFITS[name]])


@reliance.command(Access.TABLE)
def momentum(
    ctx: Context,
    character: Playing,
    source: Ally,
    points: Annotated[int, Number("How many of their points (1 if left out)", 1, MAX_SCORE)] = 1,
    motivation: Sources = None,
) -> Card:
    """Spend an ally's Reliance Points as momentum."""
    if source == character:
        raise Refusal(f"Only an ally can spend {source.name}'s points as momentum. See `/reliance invoke`.")
    if Feat.MOTIVATED_MOMENTUM not in feats_of(ctx.draft, source.id):
        raise Refusal(f"{source.name} has not taken the feat {Feat.MOTIVATED_MOMENTUM}. See `/reliance feat`.")
    held = holdings_of(ctx.draft, source.id)
    check_settled(held.strain)
    moved = keep(ctx, held, spent(held, motivation or _payer(ctx, source, held, points), points))
    words = f"$pc spent {points} of $source's Reliance Points as momentum."
    told = ctx.tell(words, pc=character, source=source)
    return Card(lines=[told, *moved], colour=Colour.GOOD, footer="Motivated Momentum: within 30 feet")


def _payer(ctx: Context, source: Character, held: Holdings, points: int) -> Motivation:
    able = [each for each in held.motivations if each.points >= points]
    if not able:
        most = max((each.points for each in held.motivations), default=0)
        raise Refusal(f"That costs {counted(points, 'point')}, and {source.name} has at most {most} on one motivation.")
    if len(able) > 1:
        buttons = [Button(f"{each.name} ({each.points})", ctx.again(motivation=each.id)).once() for each in able]
        raise RefusalWithButtons(f"From which of {source.name}'s motivations?", *choice_of(buttons))
    return able[0]
