"""/negotiate"""

from bot.commands.access import Access
from bot.commands.action import command, control
from bot.commands.context import Context
from bot.commands.lookup import KnownNpc, PlayingIfNamed, acting, choice_of
from bot.commands.options import Rolled
from bot.messages.cards import Card, Field, Form, RefusalWithButtons
from cogs.favors.cards import level_line, occasion
from cogs.favors.checks import COLOURS, Dice, dice_field, roll_lines, verdict
from rules.core.fields import Person
from rules.favors.checks import Outcome, check_of
from rules.favors.standing import caller_of, helps_as, level_name, lifts, standing_with
from rules.table.cast import Character, active_character, characters_of

OUTCOMES = {
    Outcome.FULL: "They agree.",
    Outcome.PARTIAL: "They agree in part, or at a price.",
    Outcome.FAILURE: "The GM says what goes wrong.",
}


def speaker(ctx: Context, character: Character | None) -> Character | Person:
    """Who speaks for the party. Standing and Favors are no one PC's, so a GM need not name one."""
    if not character and ctx.is_gm and not active_character(ctx.draft, ctx.user.id):
        return ctx.user
    return character or acting(ctx)


def may_speak_as(ctx: Context, pc: Character) -> bool:
    return ctx.is_gm or pc.player == ctx.user.id


@command(Access.TABLE)
def negotiate(
    ctx: Context, npc: KnownNpc, dice: Dice = None, rolled: Rolled = None, character: PlayingIfNamed = None
) -> Card:
    """Persuade or barter, with the dice that the party's standing gives or takes."""
    who, level = speaker(ctx, character), helps_as(ctx.draft, npc.id)
    check = check_of(ctx.campaign.checks, dice, level)
    faces = ctx.draft.roll(check.to_roll, 6, rolled)
    outcome, lifted_by = check.judged(faces), occasion(ctx, npc.id)
    ctx.draft.drop(*lifts(ctx.draft, npc.id))
    ctx.record(f"$who negotiated with $npc as {level_name(level)}: a {outcome}.", who=who, npc=npc)
    lines = [
        level_line(f"For {lifted_by}" if lifted_by else "Standing", level),
        *roll_lines(check, faces, "standing"),
        f"{verdict(check, faces)} {OUTCOMES[outcome]}",
    ]
    footer = f"From now on: {level_name(standing_with(ctx.draft, npc.id).level)}" if lifted_by else ""
    return Card(f"{who.name} negotiates with {npc.label}", lines, colour=COLOURS[outcome], footer=footer)


@control("negotiate.ask", Access.TABLE)
def ask_dice(ctx: Context, npc: KnownNpc, character: PlayingIfNamed = None) -> Form:
    """Only the player knows their skill, so a button cannot simply roll."""
    pc = character or caller_of(ctx.draft, npc.id)
    if pc and not may_speak_as(ctx, pc):
        mine = characters_of(ctx.draft, ctx.user.id) or [acting(ctx)]
        instead = [ask_dice.button(f"Negotiate as {own.name}", npc=npc.id, character=own.id) for own in mine]
        raise RefusalWithButtons(f"That Favor was spent for {pc.name}, and any roll uses it up.", *choice_of(instead))
    skill = dice_field(ctx)._replace(hint=f"They count as {level_name(helps_as(ctx.draft, npc.id))}, which I will add")
    real_dice = Field("rolled", "Real dice", hint="Their faces, or leave this empty and I will roll", required=False)
    fields = [skill, real_dice] if ctx.campaign.typed_dice else [skill]
    return Form(f"Negotiate with {npc.name}", negotiate.call(npc=npc.id, character=pc.id if pc else None), fields)
