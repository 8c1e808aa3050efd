"""The form in which a GM ticks off several dice at once, and says how they came up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.options import Text
from bot.messages.cards import Card, Field, Form
from bot.messages.modals import MAX_CHECKBOXES
from bot.messages.pages import MENU, chunks
from bot.messages.text import counted, listed, shorten
from cogs.common.ties import GAP
from cogs.relationships.report import checklist, record_tick
from cogs.session.prep import first_screen
from rules.core.fields import MAX_NOTE
from rules.core.names import tidy
from rules.core.refusal import Refusal
from rules.relationships import report as rules
from rules.relationships.rolls import Die

LISTS = 4  # A form has five fields, and one is for the story.
NAME = 30
NPCS_NAMED = 4
HOW = Field("reason", "How did it come up?", hint="For the recap, which players read", required=False, limit=MAX_NOTE)


@control("relationships.tick-off", Access.GM)
async def tick_off(
    ctx: Context,
    session: int | None = None,
    reason: Annotated[str, Text(HOW.label)] = "",
    answers: dict[str, str] | None = None,
) -> Card | Form:
    """It is for a `session`'s report, or else for prep."""
    waiting = _waiting(ctx, session)
    if answers is None:
        return Form("Tick off dice", ctx.again(), [*_lists(list(waiting)), HOW])
    picked = [label for answer in answers.values() for label in answer.splitlines()]
    if gone := [label for label in picked if label not in waiting]:
        raise Refusal(f"“{gone[0]}” has been ticked off or changed since that form opened. Open it again.")
    dice = [waiting[label] for label in dict.fromkeys(picked)]
    rules.tick_off(ctx.draft, dice)
    for die in dice:
        record_tick(ctx, die, woven=True)
    done = [f"✅ Ticked off {counted(len(dice), 'die', 'dice')}."]
    if reason:
        done.append(f"In the recap: {_tell_story(ctx, dice, reason)}")
    return await _answer(ctx, session, done)


def _waiting(ctx: Context, session: int | None) -> dict[str, Die]:
    """The unused dice by label. Ticked ones are numbered too, so an old form's label never means another die."""
    seen: Counter[str] = Counter()
    waiting = {}
    for die in rules.given(ctx.draft):
        pc, npc = (shorten(ctx.name(who), NAME) for who in (die.roll.pc, die.result.npc))
        label = tidy(f"{npc}: {pc} {die.face}, session {die.roll.session}")
        seen[label] += 1
        belongs = die.roll.session == session if session else rules.is_for_prep(ctx.draft, die, ctx.session)
        if belongs and not rules.is_woven(ctx.draft, die):
            waiting[f"{label} ({seen[label]})" if seen[label] > 1 else label] = die
    return waiting


def _lists(labels: Sequence[str]) -> list[Field]:
    """Checkboxes if there is room for them all, and otherwise selects of the newest."""
    if not labels:
        raise Refusal("Every die has been ticked off.")
    first, *others = chunks(labels, MAX_CHECKBOXES if len(labels) <= LISTS * MAX_CHECKBOXES else MENU)[:LISTS]
    more = (
        Field(f"dice {at}", "More dice", required=False, choices=each, many=True) for at, each in enumerate(others, 2)
    )
    return [Field("dice", "Which have you woven in?", required=not others, choices=first, many=True), *more]


def _tell_story(ctx: Context, dice: Sequence[Die], reason: str) -> str:
    """Players may read this, so it has no faces and no characters, which may be secret."""
    npcs = [theirs[0].result.npc for theirs in rules.by_npc(ctx.draft, dice).values()]
    named = {f"npc{place}": npc for place, npc in enumerate(npcs[:NPCS_NAMED])}
    who = listed([*(f"${slot}" for slot in named), *(["others"] if len(npcs) > NPCS_NAMED else [])])
    return ctx.tell(
        f"{who} came into the story. “$reason”", gm_only=False, only_for=None, throws=(), reason=reason, **named
    )


async def _answer(ctx: Context, session: int | None, done: Sequence[str]) -> Card:
    """The message that the form came from is brought up to date."""
    pressed = ctx.origin.interaction.message
    if pressed and not pressed.flags.ephemeral:  # The prep that was sent as the session began.
        return Card(lines=done, private=True, leaves=await first_screen(ctx, private=not ctx.origin.guild))
    card = checklist(ctx, session, 0) if session else await first_screen(ctx, private=True)
    return replace(card, lines=[*done, GAP, *card.lines], private=True, replaces=True)
