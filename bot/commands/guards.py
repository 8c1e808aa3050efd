"""Guards: a button that changes something acts on the value that its message showed, or not at all.

A button's id carries a stamp of that value. At a press the stamp is made again, and the two are compared.
"""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from bot.commands.context import Context
from bot.messages.cards import Answer, Call, Card, RefusalWithButtons, Stale, stamp_of
from bot.messages.failures import failure_card
from rules.core.ledger import Ledger
from rules.core.refusal import Refusal

MOVED = "That has changed since the button was shown, so I did nothing. This is how it stands now."


class Guard:
    """What an action's buttons change. Both functions take, by name, the ids and other options on the button.

    `value(ledger, ...)` is the value that a press would change. It must hold no secret.
    `present(act, ...)` is a card that shows it now, with fresh buttons.
    """

    def __init__(self, value: Callable[..., object], present: Callable[..., Card]) -> None:
        self._value, self._present = value, present
        self._value_takes, self._present_takes = _options_of(value), _options_of(present)

    def stamp(self, ledger: Ledger, call: Call) -> str:
        """Empty for a button that leaves open what it acts on, such as one whose form will ask.

        A correction has none either: its message showed the slip, and not the value that was meant.
        """
        if call.amends or not call.options.keys() >= self._value_takes.keys():
            return ""
        return stamp_of(self._value(ledger, *map(call.options.get, self._value_takes)))

    async def if_unmoved(self, call: Call, stamp: str, run: Callable[[Context], Any], ctx: Context) -> Answer:
        """Run a pressed button's action. If its value has moved, it may still open a form or show something."""
        stale = None if self.stamp(ctx.draft, call) == stamp else self._present_card(ctx, call)
        try:
            answer: Answer | Awaitable[Answer] = run(ctx)
            answer = await answer if isinstance(answer, Awaitable) else answer
        except Refusal as refusal:
            if not stale:
                raise
            raise Stale(MOVED if isinstance(refusal, RefusalWithButtons) else str(refusal), stale) from None
        if stale and ctx.events:
            raise Stale(MOVED, stale)
        return answer

    def _present_card(self, ctx: Context, call: Call) -> Card:
        try:
            return self._present(ctx, *map(call.options.get, self._present_takes))
        except Refusal as gone:
            return failure_card(gone, call.action)


def _options_of(function: Callable[..., object]) -> dict[str, inspect.Parameter]:
    _, *options = inspect.signature(function).parameters.items()
    return dict(options)
