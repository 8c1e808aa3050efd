"""Choosing a schedule's time zone, and the questions asked when it is unclear."""

from collections.abc import Sequence
from typing import Any

from bot.actions.act import Act
from bot.actions.lookup import MAX_LABEL, choice_of
from bot.actions.options import MAX_SUGGESTIONS, Option
from bot.messages.cards import Button, Menu, Offer
from rules.core.names import tidy
from rules.core.refusal import Refusal
from rules.table import zones
from rules.table.times import Clock

_BEFORE_TIME = " · "
_ELSEWHERE = ""  # As the option's value, it asks for the zones by their present time.
_CITIES_SHOWN = 3


class ZoneName(Option):
    """A time zone as it was typed. `chosen_zone` works out which it is."""

    suggests = True
    high = MAX_LABEL

    def suggest(self, act: Act, typed: str) -> Sequence[str]:
        return [_with_time(act, zone) for zone in zones.completing(_without_time(typed), act.now)[:MAX_SUGGESTIONS]]

    def read(self, act: Act, name: str, value: Any, wanted: Any) -> str:
        if not isinstance(value, int):
            return _without_time(tidy(str(value)))
        if not 0 <= value < len(zones.zones()):  # Buttons from 0.1.2 hold a place in that list.
            raise Refusal("That button is too old to use. Run its command again.")
        return zones.zones()[value]


def present_time(act: Act, zone: str) -> str:
    return f"{zones.local(zone, act.now):%a %H:%M}"


def chosen_zone(act: Act, typed: str, clock: Clock) -> str:
    """The zone that the `timezone` option names. Unless that is plain, and fits the `time` option, this asks."""
    exact = zones.named(typed, act.now)
    fitting = [exact] if exact else zones.meant_by(typed, act.now)
    if clock.zone and typed != _ELSEWHERE:
        in_time = zones.meant_by(clock.zone, act.now)
        agreed = [zone for zone in fitting if any(zones.keep_same_time(zone, other, act.now) for other in in_time)]
        if fitting and not agreed:
            question = f"The time says “{clock.zone}”, but the time zone is “{typed}”. Whose clocks do you mean?"
            raise _asking(act, question, clock, in_time + fitting)
        fitting = agreed or in_time
    if exact:
        return exact
    if fitting:
        raise _asking(act, f"Which clocks do you mean by “{typed}”? Each shows its time now.", clock, fitting)
    question = "What time is it now where you play?"
    by_time = Menu("The time there now", [_time_button(act, clock, group) for group in zones.by_present_time(act.now)])
    if typed == _ELSEWHERE:
        raise Offer(question, by_time)
    guesses = [_zone_button(act, clock, zone) for zone in zones.resembling(typed)]
    raise Offer(f"I know no time zone called “{typed}”. {question}", *guesses, by_time)


def _asking(act: Act, question: str, clock: Clock, offered: Sequence[str]) -> Offer:
    buttons = [_zone_button(act, clock, zone) for zone in offered]
    return Offer(question, *choice_of([*buttons, _button(act, "Somewhere else", clock, _ELSEWHERE)]))


def _zone_button(act: Act, clock: Clock, zone: str) -> Button:
    return _button(act, _with_time(act, zone), clock, zone)


def _time_button(act: Act, clock: Clock, group: Sequence[str]) -> Button:
    """Zones that agree now may part in summer, so a group of several leads to a choice between them."""
    first = group[0]
    cities = ", ".join(map(zones.city, group[:_CITIES_SHOWN]))
    meant = first if len(group) == 1 else f"UTC{zones.local(first, act.now):%z}"
    return _button(act, f"{present_time(act, first)}{_BEFORE_TIME}{cities}", clock, meant)


def _button(act: Act, label: str, clock: Clock, timezone: str) -> Button:
    return Button(label, act.again(time=f"{clock.hour:%H:%M}", timezone=timezone)).once()


def _with_time(act: Act, zone: str) -> str:
    return f"{zones.label(zone)}{_BEFORE_TIME}{present_time(act, zone)}"


def _without_time(typed: str) -> str:
    return typed.partition(_BEFORE_TIME)[0]
