"""/negotiate"""

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import command, control
from bot.actions.lookup import KnownNpc, PlayingIfNamed, acting, choice_of
from bot.actions.options import Rolled
from bot.messages.cards import Card, Field, Form, Offer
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


def speaker(act: Act, character: Character | None) -> Character | Person:
    """Who speaks for the party. Standing and Favors are no one PC's, so a GM need not name one."""
    if not character and act.is_gm and not active_character(act.ledger, act.user.id):
        return act.user
    return character or acting(act)


def may_speak_as(act: Act, pc: Character) -> bool:
    return act.is_gm or pc.player == act.user.id


@command(Access.TABLE)
def negotiate(
    act: Act, npc: KnownNpc, dice: Dice = None, rolled: Rolled = None, character: PlayingIfNamed = None
) -> Card:
    """Persuade or barter, with the dice that the party's standing gives or takes."""
    who, level = speaker(act, character), helps_as(act.ledger, npc.id)
    check = check_of(act.campaign.checks, dice, level)
    faces = act.roll(check.to_roll, 6, rolled)
    outcome, lifted_by = check.judged(faces), occasion(act, npc.id)
    act.drop(*lifts(act.ledger, npc.id))
    act.record(f"$who negotiated with $npc as {level_name(level)}: a {outcome}.", who=who, npc=npc)
    lines = [
        level_line(f"For {lifted_by}" if lifted_by else "Standing", level),
        *roll_lines(check, faces, "standing"),
        f"{verdict(check, faces)} {OUTCOMES[outcome]}",
    ]
    footer = f"From now on: {level_name(standing_with(act.ledger, npc.id).level)}" if lifted_by else ""
    return Card(f"{who.name} negotiates with {npc.label}", lines, colour=COLOURS[outcome], footer=footer)


@control("negotiate.ask", Access.TABLE)
def ask_dice(act: Act, npc: KnownNpc, character: PlayingIfNamed = None) -> Form:
    """Only the player knows their skill, so a button cannot simply roll."""
    pc = character or caller_of(act.ledger, npc.id)
    if pc and not may_speak_as(act, pc):
        mine = characters_of(act.ledger, act.user.id) or [acting(act)]
        instead = [ask_dice.button(f"Negotiate as {own.name}", npc=npc.id, character=own.id) for own in mine]
        raise Offer(f"That Favor was spent for {pc.name}, and any roll uses it up.", *choice_of(instead))
    skill = dice_field(act)._replace(hint=f"They count as {level_name(helps_as(act.ledger, npc.id))}, which I will add")
    real_dice = Field("rolled", "Real dice", hint="Their faces, or leave this empty and I will roll", required=False)
    fields = [skill, real_dice] if act.campaign.typed_dice else [skill]
    return Form(f"Negotiate with {npc.name}", negotiate.call(npc=npc.id, character=pc.id if pc else None), fields)
