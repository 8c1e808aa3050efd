"""Takes back an action that created an NPC by a slip, and does it over with the name that was meant."""

from collections.abc import Awaitable, Iterable
from inspect import iscoroutinefunction

from msgspec.structs import replace

from bot.actions.act import Act
from bot.actions.action import ACTIONS
from bot.actions.undoing import recent, take_back, undoer
from bot.messages.cards import Answer, Button, Call, Card, Control, Form, Menu, Offer
from rules.core.refusal import Refusal
from rules.memory.undo_rights import may_pick
from rules.memory.undoing import UNDO, Deed

TOO_LATE = "That name has been used since, or it is too late to correct. A GM can join the two with `/npc merge`."


async def amended(act: Act) -> Answer:
    """Run an action in place of a slip. If it asks or refuses, the slip stays, and its buttons carry on correcting."""
    if act.call.action == UNDO:
        return await _only_undone(act)
    slip, entries = await find_slip(act)
    try:
        await take_back(act, slip, entries)
    except Refusal:
        raise Refusal(TOO_LATE) from None
    try:
        answer = ACTIONS[act.call.action].run(act)
    except Refusal as refusal:
        offered = refusal.controls if isinstance(refusal, Offer) else ()
        raise Offer(str(refusal), *_ways_on(act, offered)) from None
    assert not isinstance(answer, Awaitable), "its changes are already staged"
    return answer if act.events else _unfinished(act, answer)


async def find_slip(act: Act) -> tuple[Deed, list[Deed]]:
    """The entry that this call corrects, and all that were read to find it."""
    number = act.call.amends or 0
    entries = await recent(act, lambda entry: entry.number <= number)
    if not entries or entries[-1].number != number:
        raise Refusal("That has been corrected or undone already, or was too long ago. See `/npc merge`.")
    if not may_pick(undoer(act), entries[-1]):
        raise Refusal("Only whoever typed that name, or a GM, can correct it.")
    return entries[-1], entries


async def _only_undone(act: Act) -> Answer:
    """/undo finds the slip and takes it back by itself."""
    answer = ACTIONS[UNDO].run(act)
    assert isinstance(answer, Awaitable)
    try:
        return await answer
    except Offer as offer:
        raise Offer(str(offer), *_carrying(act, offer.controls)) from None


def _unfinished(act: Act, answer: Answer) -> Answer:
    """A form or a question does nothing yet, so the slip stays until it is answered."""
    for (kind, key), change in list(act.changes.items()):
        act.stage(kind, key, change.before)
    act.undoes = ()
    if isinstance(answer, Form):
        return answer._replace(call=replace(answer.call, amends=act.call.amends))
    if isinstance(answer, Card):
        answer.controls = _ways_on(act, answer.controls)
    return answer


def _ways_on(act: Act, offered: Iterable[Control]) -> list[Control]:
    return [*_carrying(act, offered), Button("Take back the slip", Call(UNDO, amends=act.call.amends)).once()]


def _carrying(act: Act, controls: Iterable[Control]) -> list[Control]:
    return [
        each._replace(buttons=[_carried(act, button) for button in each.buttons])
        if isinstance(each, Menu)
        else _carried(act, each)
        for each in controls
    ]


def _carried(act: Act, button: Button) -> Button:
    # An action that awaits, such as /history, cannot run once the slip's undoing is staged.
    if button.call.action != UNDO and iscoroutinefunction(ACTIONS[button.call.action].handler):
        return button
    return button._replace(call=replace(button.call, amends=act.call.amends))
