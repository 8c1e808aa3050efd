"""/negotiate"""

from bot.commands.access import Access
from bot.commands.action import command, control
from bot.commands.context import Context
from bot.commands.lookup import KnownNpc, PlayingIfNamed, acting, choice_of
from bot.commands.options import Rolled
from bot.messages.cards import Card, Field, Form, RefusalWithButtons
from cogs.favors.cards import COLOURS, level_line, occasion, roll_lines, verdict
from cogs.favors.options import Dice, dice_field, may_speak_as, speaker
from rules.favors import negotiate as rules
from rules.favors.checks import CheckOutcome
from rules.favors.standing import caller_of, helps_as, level_name, standing_with
from rules.table.cast import characters_of

OUTCOMES = {
    CheckOutcome.FULL: "They agree.",
    CheckOutcome.PARTIAL: "They agree in part, or at a price.",
    CheckOutcome.FAILURE: "The GM says what goes wrong.",
}


@command(Access.TABLE)
def negotiate(
    ctx: Context, npc: KnownNpc, dice: Dice = None, rolled: Rolled = None, character: PlayingIfNamed = None
) -> Card:
    """Persuade or barter, with the dice that the party's standing gives or takes."""
    who = speaker(ctx, character)
    roll, level, used_up = rules.negotiate(ctx.draft, npc, dice, rolled)
    outcome, lifted_by = roll.outcome, occasion(used_up)
    ctx.record(f"$who negotiated with $npc as {level_name(level)}: a {outcome}.", who=who, npc=npc)
    lines = [
        level_line(f"For {lifted_by}" if lifted_by else "Standing", level),
        *roll_lines(roll, "standing"),
        f"{verdict(roll)} {OUTCOMES[outcome]}",
    ]
    footer = f"From now on: {level_name(standing_with(ctx.draft, npc.id).level)}" if lifted_by else ""
    return Card(f"{who.name} negotiates with {npc.label}", lines, colour=COLOURS[outcome], footer=footer)


@control("negotiate.ask", Access.TABLE)
def ask_dice(ctx: Context, npc: KnownNpc, character: PlayingIfNamed = None) -> Form:
    """The form behind a Negotiate button. Only the player knows their skill, so a button cannot simply roll."""
    pc = character or caller_of(ctx.draft, npc.id)
    if pc and not may_speak_as(ctx, pc):
        mine = characters_of(ctx.draft, ctx.user.id) or [acting(ctx)]
        instead = [ask_dice.button(f"Negotiate as {own.name}", npc=npc.id, character=own.id) for own in mine]
        raise RefusalWithButtons(f"That Favor was spent for {pc.name}, and any roll uses it up.", *choice_of(instead))
    skill = dice_field(ctx)._replace(hint=f"They count as {level_name(helps_as(ctx.draft, npc.id))}, which I will add")
    real_dice = Field("rolled", "Real dice", hint="Their faces, or leave this empty and I will roll", required=False)
    fields = [skill, real_dice] if ctx.campaign.typed_dice else [skill]
    return Form(f"Negotiate with {npc.name}", negotiate.call(npc=npc.id, character=pc.id if pc else None), fields)
