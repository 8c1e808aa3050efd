"""/carouse"""

from collections.abc import Sequence
from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import command, control
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import Number, Rolled, Text
from bot.messages.cards import Button, Card, Field, Form, RefusalWithButtons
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


def _skills(ctx: Context) -> Sequence[str]:
    return sorted({each.skill[:MAX_NAME] for each in ctx.draft.all(Carousal) if each.skill})


def _venues(ctx: Context) -> Sequence[str]:
    return sorted({each.venue[:MAX_NAME] for each in ctx.draft.all(Carousal) if each.venue})


Description = Annotated[str, Text("How you get to know new people")]
Skill = Annotated[str, Text("The skill that fits best", MAX_NAME, examples=_skills)]
Coins = Annotated[int, Number("Coins spent: +1 each", 0, MAX_COINS)]
Venue = Annotated[str | None, Text("Where you go", MAX_NAME, examples=_venues)]
Face = Annotated[int | None, Number("The face of a real d6, used only on a failure", 1, 6)]


def _check_free(ctx: Context, pc: Character) -> None:
    if has_caroused(ctx.draft, pc.id):
        reason = f"{pc.name} has already caroused in downtime {this_downtime(ctx.draft)}. Only a GM begins the next."
        raise RefusalWithButtons(reason, next_offer(ctx))
    for wanted in suffered(ctx.draft, pc.id, Trouble.WANTED):
        if wanted.hiding_through:
            reason = f"{pc.name} is lying low until downtime {wanted.hiding_through} ends. Paying the fine is quicker."
            raise RefusalWithButtons(reason, *ways_out(wanted), next_offer(ctx))
        raise RefusalWithButtons(
            f"{pc.name} is wanted by the law, and must first pay a fine or lie low.", *ways_out(wanted)
        )
    check_room(ctx.draft)


def _check_welcome(ctx: Context, pc: Character, carousal: Carousal) -> None:
    for ban in suffered(ctx.draft, pc.id, Trouble.BLACKLISTED):
        if complications.bars(ban, carousal):
            place = ban.venue or f"where they last caroused with {ban.skill}"
            typed = {name: value for name, value in ctx.again().options.items() if name != "venue"}
            elsewhere = ask.button("Name a new venue", **typed).primary()
            raise RefusalWithButtons(
                f"{pc.name} is blacklisted from {place}, and needs a new venue.", elsewhere, *ways_out(ban)
            )


def _move_on(ctx: Context, pc: Character, carousal: Carousal) -> list[str]:
    bans = suffered(ctx.draft, pc.id, Trouble.BLACKLISTED)
    if past := [ban for ban in bans if complications.is_left_behind(ban, carousal)]:
        ctx.draft.drop(*past)
        return [ctx.tell("$pc found a new venue, and left the blacklist behind.", pc=pc)]
    return []


def _complicate(
    ctx: Context, pc: Character, carousal: Carousal, earned: Favor, typed: int | None
) -> tuple[Complication, str]:
    (face,) = ctx.draft.roll(1, 6, str(typed) if typed else None)
    arisen = ctx.draft.put(complications.arisen(ctx.draft.new_id(), face, carousal, earned.id))
    title = TITLES[arisen.trouble]
    ctx.record(f"$pc met a complication: {title.lower()}.", pc=pc)
    return arisen, f"\nComplication {die(face)}: **{title}**\n> {effect(ctx, arisen)}"


@command(Access.TABLE)
def carouse(
    ctx: Context,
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
    carousal = Carousal(character.id, this_downtime(ctx.draft), skill, venue or "")
    # Every refusal comes before the dice, or it would be a free reroll.
    _check_free(ctx, character)
    _check_welcome(ctx, character, carousal)
    if complication and not ctx.campaign.typed_dice:
        raise Refusal("This campaign has typed-in dice switched off. Leave out the complication, and I will roll it.")
    check = check_of(ctx.campaign.checks, dice, coins)
    if not rolled and modifier_is_wasted(check):
        question = f"With that skill, the chances are the same with {counted(coins, 'coin')} as with none."
        ctx.confirm(question, "Spend anyway", Button("Carouse with no coins", ctx.again(coins=0)).primary().once())
    faces = ctx.draft.roll(check.to_roll, 6, rolled)
    outcome = check.judged(faces)
    ctx.draft.put(carousal)
    earned = [ctx.draft.put(Favor(ctx.draft.new_id(), mention(character), description)) for _ in range(EARNED[outcome])]
    gain, spent = counted(len(earned), "Favor"), counted(coins, "coin")
    words = f"$pc caroused with $skill{f' and {spent}' if coins else ''} (“$story”): a {outcome}, for {gain}."
    ctx.record(words, pc=character, skill=skill, story=description)
    lines = [
        f"{bold(skill)}{f' at {escape(venue)}' if venue else ''}{aside(description)}",
        *roll_lines(check, faces, spent),
        f"{verdict(check, faces)} The party earns **{gain}**.",
        *_move_on(ctx, character, carousal),
    ]
    exits, pings = [], []
    if outcome is Outcome.FAILURE:
        arisen, line = _complicate(ctx, character, carousal, earned[0], complication)
        lines.append(line)
        exits = ways_out(arisen)
        pings = [gm.user for gm in ctx.draft.all(Gm) if arisen.awaits_enemy]
    footer = f"Downtime {carousal.downtime} · {holdings(ctx)}"
    return Card(f"{character.name} carouses", lines, [*exits, *spending_buttons(ctx)], COLOURS[outcome], footer, pings)


@control("carouse.ask", Access.TABLE)
def ask(
    ctx: Context,
    character: Playing,
    description: Description = "",
    skill: Skill = "",
    dice: Dice = None,
    coins: Coins = 0,
    rolled: Rolled = None,
    complication: Face = None,
) -> Form:
    """The command as a form, holding whatever was typed for a carouse that needs another venue."""
    _check_free(ctx, character)
    fields = [
        Field("description", "How do you get to know new people?", description),
        Field("skill", "With which skill?", skill, limit=MAX_NAME),
        dice_field(ctx, dice),
        Field("coins", "Coins spent", str(coins), f"Each adds 1, up to {MAX_COINS}", required=False, limit=2),
        Field("venue", "Where?", required=bool(skill), limit=MAX_NAME),
    ]
    call = carouse.call(character=character.id, rolled=rolled, complication=complication)
    return Form(f"{character.name} carouses", call, fields)
