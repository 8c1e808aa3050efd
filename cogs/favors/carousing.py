"""/carouse"""

from collections.abc import Sequence
from typing import Annotated

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import command, control
from bot.actions.lookup import Playing
from bot.actions.options import Number, Rolled, Text
from bot.messages.cards import Button, Card, Field, Form, Offer
from bot.messages.text import aside, bold, counted, die, escape
from cogs.favors.cards import TITLES, effect, holdings
from cogs.favors.checks import COLOURS, Dice, dice_field, roll_lines, verdict
from cogs.favors.complications import ways_out
from cogs.favors.downtime import next_offer
from cogs.favors.favors import spending_buttons
from rules.core.fields import MAX_NAME
from rules.core.refusal import Refusal
from rules.favors import complications
from rules.favors.checks import Outcome, check_of, modifier_is_wasted
from rules.favors.complications import Complication, Trouble, suffered
from rules.favors.downtime import MAX_COINS, Carousal, has_caroused, this_downtime
from rules.favors.favors import EARNED, Favor, check_room
from rules.table.campaign import Gm
from rules.table.cast import Character, mention


def _skills(act: Act) -> Sequence[str]:
    return sorted({each.skill[:MAX_NAME] for each in act.ledger.all(Carousal) if each.skill})


def _venues(act: Act) -> Sequence[str]:
    return sorted({each.venue[:MAX_NAME] for each in act.ledger.all(Carousal) if each.venue})


Description = Annotated[str, Text("How you get to know new people")]
Skill = Annotated[str, Text("The skill that fits best", MAX_NAME, examples=_skills)]
Coins = Annotated[int, Number("Coins spent: +1 each", 0, MAX_COINS)]
Venue = Annotated[str | None, Text("Where you go", MAX_NAME, examples=_venues)]
Face = Annotated[int | None, Number("The face of a real d6, used only on a failure", 1, 6)]


def _check_free(act: Act, pc: Character) -> None:
    if has_caroused(act.ledger, pc.id):
        reason = f"{pc.name} has already caroused in downtime {this_downtime(act.ledger)}. Only a GM begins the next."
        raise Offer(reason, next_offer(act))
    for wanted in suffered(act.ledger, pc.id, Trouble.WANTED):
        if wanted.hiding_through:
            reason = f"{pc.name} is lying low until downtime {wanted.hiding_through} ends. Paying the fine is quicker."
            raise Offer(reason, *ways_out(wanted), next_offer(act))
        raise Offer(f"{pc.name} is wanted by the law, and must first pay a fine or lie low.", *ways_out(wanted))
    check_room(act.ledger)


def _check_welcome(act: Act, pc: Character, carousal: Carousal) -> None:
    for ban in suffered(act.ledger, pc.id, Trouble.BLACKLISTED):
        if complications.bars(ban, carousal):
            place = ban.venue or f"where they last caroused with {ban.skill}"
            typed = {name: value for name, value in act.again().options.items() if name != "venue"}
            elsewhere = ask.button("Name a new venue", **typed).primary()
            raise Offer(f"{pc.name} is blacklisted from {place}, and needs a new venue.", elsewhere, *ways_out(ban))


def _move_on(act: Act, pc: Character, carousal: Carousal) -> list[str]:
    bans = suffered(act.ledger, pc.id, Trouble.BLACKLISTED)
    if past := [ban for ban in bans if complications.is_left_behind(ban, carousal)]:
        act.drop(*past)
        return [act.tell("$pc found a new venue, and left the blacklist behind.", pc=pc)]
    return []


def _complicate(
    act: Act, pc: Character, carousal: Carousal, earned: Favor, typed: int | None
) -> tuple[Complication, str]:
    (face,) = act.roll(1, 6, str(typed) if typed else None)
    arisen = act.put(complications.arisen(act.new_id(), face, carousal, earned.id))
    title = TITLES[arisen.trouble]
    act.record(f"$pc met a complication: {title.lower()}.", pc=pc)
    return arisen, f"\nComplication {die(face)}: **{title}**\n> {effect(act, arisen)}"


@command(Access.TABLE)
def carouse(
    act: Act,
    character: Playing,
    description: Description,
    skill: Skill,
    dice: Dice = None,
    coins: Coins = 0,
    venue: Venue = None,
    rolled: Rolled = None,
    complication: Face = None,
) -> Card:
    """Spend a downtime making friends, and earn the party Favors."""
    carousal = Carousal(character.id, this_downtime(act.ledger), skill, venue or "")
    # Every refusal comes before the dice, or it would be a free reroll.
    _check_free(act, character)
    _check_welcome(act, character, carousal)
    if complication and not act.campaign.typed_dice:
        raise Refusal("This campaign has typed-in dice switched off. Leave out the complication, and I will roll it.")
    check = check_of(act.campaign.checks, dice, coins)
    if not rolled and modifier_is_wasted(check):
        question = f"With that skill, the chances are the same with {counted(coins, 'coin')} as with none."
        act.confirm(question, "Spend anyway", Button("Carouse with no coins", act.again(coins=0)).primary().once())
    faces = act.roll(check.to_roll, 6, rolled)
    outcome = check.judged(faces)
    act.put(carousal)
    earned = [act.put(Favor(act.new_id(), mention(character), description)) for _ in range(EARNED[outcome])]
    gain, spent = counted(len(earned), "Favor"), counted(coins, "coin")
    words = f"$pc caroused with $skill{f' and {spent}' if coins else ''} (“$story”): a {outcome}, for {gain}."
    act.record(words, pc=character, skill=skill, story=description)
    lines = [
        f"{bold(skill)}{f' at {escape(venue)}' if venue else ''}{aside(description)}",
        *roll_lines(check, faces, spent),
        f"{verdict(check, faces)} The party earns **{gain}**.",
        *_move_on(act, character, carousal),
    ]
    exits, pings = [], []
    if outcome is Outcome.FAILURE:
        arisen, line = _complicate(act, character, carousal, earned[0], complication)
        lines.append(line)
        exits = ways_out(arisen)
        pings = [gm.user for gm in act.ledger.all(Gm) if arisen.awaits_enemy]
    footer = f"Downtime {carousal.downtime} · {holdings(act)}"
    return Card(f"{character.name} carouses", lines, [*exits, *spending_buttons(act)], COLOURS[outcome], footer, pings)


@control("carouse.ask", Access.TABLE)
def ask(
    act: Act,
    character: Playing,
    description: Description = "",
    skill: Skill = "",
    dice: Dice = None,
    coins: Coins = 0,
    rolled: Rolled = None,
    complication: Face = None,
) -> Form:
    """The command as a form, holding whatever was typed for a carouse that needs another venue."""
    _check_free(act, character)
    fields = [
        Field("description", "How do you get to know new people?", description),
        Field("skill", "With which skill?", skill, limit=MAX_NAME),
        dice_field(act, dice),
        Field("coins", "Coins spent", str(coins), f"Each adds 1, up to {MAX_COINS}", required=False, limit=2),
        Field("venue", "Where?", required=bool(skill), limit=MAX_NAME),
    ]
    call = carouse.call(character=character.id, rolled=rolled, complication=complication)
    return Form(f"{character.name} carouses", call, fields)
