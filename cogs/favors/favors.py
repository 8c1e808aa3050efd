"""/favor"""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import Group, control
from bot.actions.lookup import KnownNpc, KnownOrNew, PlayingIfNamed, choice_of, npcs
from bot.actions.options import Flag, Text, best_matches
from bot.messages.cards import Button, Call, Card, Colour, Offer
from bot.messages.text import aside, bold, counted
from cogs.favors.cards import TITLES, holdings, level_line, lift_line, occasion
from cogs.favors.complications import exits_of
from cogs.favors.negotiating import ask_dice, may_speak_as, speaker
from cogs.favors.standing import change_standing
from rules.core.fields import Person
from rules.core.refusal import Refusal
from rules.favors import favors as rules
from rules.favors import standing
from rules.favors.favors import Favor
from rules.favors.standing import CalledFavor, Introduction, Standing, helps_as, level_name, standing_with
from rules.table.cast import Character, Npc

favor = Group("favor", "Spend the Favors that the party has earned")

CAROUSE = Button("Carouse", Call("carouse.ask"))
MOST_WITH_BUTTONS = 12  # Each has up to four, and those fill two menus.


class _Stranger(KnownOrNew):
    def suggest(self, act: Act, typed: str) -> Sequence[str]:
        strangers = [npc for npc in npcs(act) if not npc.hidden and not act.ledger.find(Standing, npc.id)]
        return best_matches(typed, [npc.label for npc in strangers])


def spending_buttons(act: Act) -> list[Button]:
    return [know_a_guy.button("Know a Guy"), call_in.button("Call in a Favor")] if rules.usable(act.ledger) else []


def _to_spend(act: Act) -> Favor:
    if usable := rules.usable(act.ledger):
        return usable[0]
    if locks := list(rules.locks(act.ledger).values()):
        causes = " · ".join(dict.fromkeys(TITLES[each.trouble] for each in locks))
        reason = f"Every Favor that the party holds is locked by a complication: {causes}. See `/complication list`."
        raise Offer(reason, *choice_of(exits_of(act, locks)))
    raise Offer("The party holds no Favors. Earn some with `/carouse`.", CAROUSE)


def _spend(act: Act, spent: Favor) -> str:
    act.drop(spent)
    return f"Spent a Favor that {bold(act.name(spent.earner))} earned."


def _lift(act: Act, npc: Npc, was: int) -> str:
    return level_line(f"For {occasion(act, npc.id)}", helps_as(act.ledger, npc.id), was)


def _caller(who: Character | Person) -> int | None:
    return who.id if isinstance(who, Character) else None


def _negotiate(npc: int) -> Button:
    return ask_dice.button("Negotiate", npc=npc).primary()


def _meeting_buttons(act: Act, npc: int) -> list[Button]:
    return [met.button("We met, with no roll", npc=npc)] if act.ledger.find(Introduction, npc) else []


def _request_buttons(act: Act, npc: int) -> list[Button]:
    if not (request := standing.open_request(act.ledger, npc)):
        return []
    done = granted.button("Done, with no roll", npc=npc, favor=request.favor)
    if request.is_pushed or not standing.push_gains(act.ledger, npc):
        return [done]
    return [done, pushed.button("Push it (−1 standing)", npc=npc, favor=request.favor).danger()]


def next_steps(act: Act, npc: int) -> list[Button]:
    """What can be done about an open request or a first meeting."""
    return [_negotiate(npc), *_request_buttons(act, npc), *_meeting_buttons(act, npc)]


def _once(buttons: Sequence[Button]) -> list[Button]:
    return [button.once() for button in buttons]


@favor.command(Access.TABLE, form="Know a Guy")
def know_a_guy(
    act: Act,
    npc: Annotated[Npc, _Stranger("The new contact's name")],
    service: Annotated[str, Text("What the party needs, like a buyer for a relic")],
    character: PlayingIfNamed = None,
) -> Card:
    """Spend a Favor on a new contact, who counts as +1 for the first meeting."""
    who, spent = speaker(act, character), _to_spend(act)
    if known := act.ledger.find(Standing, npc.id):
        raise Offer(
            f"The party already knows {npc.name}, who is {level_name(known.level)}. Know a Guy finds someone new.",
            call_in.button("Call in a Favor instead", npc=npc.id, character=act.picked.get("character")).once(),
        )
    if act.ledger.find(Introduction, npc.id):
        act.confirm(f"A first meeting with {npc.name} is still to come, and two do not add up.", "Spend another Favor")
    act.put(Introduction(npc.id, _caller(who)))
    contact = act.put(Standing(npc.id, service=service))
    act.record("$who spent a Favor to know $npc, for this: $service", who=who, npc=npc, service=service)
    lines = [f"{bold(npc.name)}{aside(service)}", _lift(act, npc, contact.level), _spend(act, spent)]
    buttons = [_negotiate(npc.id), *_once(_meeting_buttons(act, npc.id))]
    return Card(f"{who.name} knows a guy", lines, buttons, Colour.GOOD, holdings(act))


@control("favor.met", Access.TABLE)
def met(act: Act, npc: KnownNpc) -> Card:
    introduction = act.ledger.find(Introduction, npc.id)
    if not introduction:
        raise Refusal(f"The first meeting with {npc.name} is already over.")
    act.drop(introduction)
    return _settled(act, npc, act.tell("The party had its first meeting with $npc.", npc=npc))


def _settled(act: Act, npc: Npc, told: str) -> Card:
    return Card(lines=[told, level_line("Standing", standing_with(act.ledger, npc.id).level)], colour=Colour.QUIET)


@favor.command(Access.TABLE, form="Call in a Favor")
def call_in(
    act: Act,
    npc: KnownNpc,
    push: Annotated[bool, Flag("Two levels higher, but the standing falls by 1")] = False,
    character: PlayingIfNamed = None,
) -> Card:
    """Spend a Favor, so that someone you know helps as if one level higher."""
    request = standing.open_request(act.ledger, npc.id)
    if push and request and not request.is_pushed:
        return _push_open(act, npc, request, character)
    who, spent = speaker(act, character), _to_spend(act)
    if request:
        _confirm_replacing(act, npc, request)
    _confirm_gain(act, npc, push=push)
    was = standing_with(act.ledger, npc.id).level
    request = act.put(CalledFavor(npc.id, spent.id, act.session.next_to_end, caller=_caller(who)))
    act.record(f"$who {'pushed' if push else 'called in'} a Favor with $npc.", who=who, npc=npc)
    cost = [_push(act, request)] if push else []
    return _request_card(act, f"{who.name} calls on {npc.name}", npc, was, *cost, _spend(act, spent))


def _confirm_replacing(act: Act, npc: Npc, request: CalledFavor) -> None:
    state = "called in and pushed" if request.is_pushed else "called in"
    question = (
        f"A Favor is already {state} with {npc.name}, and two do not add up. "
        "A new request takes the place of that one. Is this a new request?"
    )
    act.confirm(question, "Spend another Favor", *_once(_request_buttons(act, npc.id)))


def _confirm_gain(act: Act, npc: Npc, *, push: bool) -> None:
    """Ask before a Favor or a level is spent on someone who would help just as much without it."""
    if not standing.call_gains(act.ledger, npc.id):
        cost = "a Favor and a level of standing" if push else "a Favor"
        question = f"{npc.name} already counts as an Ally, and nobody helps more. This would cost {cost} for no gain."
        act.confirm(question, "Spend it anyway", _negotiate(npc.id))
    elif push:
        gently = Button("Call in without pushing", replace(act.call, options=act.again(push=False).options))
        _confirm_push(act, npc, gently.primary().once())


def _confirm_push(act: Act, npc: Npc, instead: Button) -> None:
    if not standing.push_gains(act.ledger, npc.id):
        question = f"{npc.name} helps as an Ally without a push. Pushing would cost a level of standing for no gain."
        act.confirm(question, "Push anyway", instead)


def _push_open(act: Act, npc: Npc, request: CalledFavor, named: Character | None) -> Card:
    """Push a request that has been paid for already. It stays with its PC, unless another is named."""
    _confirm_push(act, npc, _negotiate(npc.id))
    caller = standing.caller_of(act.ledger, npc.id)
    if not named and caller and may_speak_as(act, caller):
        act.play(caller)
        who: Character | Person = caller
    else:
        who = speaker(act, named)
    was = helps_as(act.ledger, npc.id)
    act.record("$who pushed the Favor called in with $npc.", who=who, npc=npc)
    cost = _push(act, replace(request, caller=named.id) if named else request)
    return _request_card(act, f"{who.name} pushes {npc.name}", npc, was, cost)


def _push(act: Act, request: CalledFavor) -> str:
    resentful, forced = standing.pushed(standing_with(act.ledger, request.npc), request)
    act.put(forced)
    return f"They resent being pushed.\n{change_standing(act, resentful)}"


def _request_card(act: Act, title: str, npc: Npc, was: int, *lines: str) -> Card:
    request = act.ledger.get(CalledFavor, npc.id)
    buttons = [_negotiate(npc.id), *_once(_request_buttons(act, npc.id))]
    footer = f"Lasts for one roll, or until session {request.session} ends · {holdings(act)}"
    return Card(
        title, [_lift(act, npc, was), *lines], buttons, Colour.MIXED if request.is_pushed else Colour.GOOD, footer
    )


def _still_open(act: Act, npc: Npc, favor: int) -> CalledFavor:
    request = standing.open_request(act.ledger, npc.id)
    if not request or request.favor != favor:
        raise Refusal(f"That request to {npc.name} is over. Make another with `/favor call-in`.")
    return request


@control("favor.push", Access.TABLE)
def pushed(act: Act, npc: KnownNpc, favor: int) -> Card:
    request = _still_open(act, npc, favor)
    if request.is_pushed:
        raise Refusal(f"That Favor has already been pushed, and {npc.name} will go no further.")
    return _push_open(act, npc, request, None)


@control("favor.granted", Access.TABLE)
def granted(act: Act, npc: KnownNpc, favor: int) -> Card:
    act.drop(_still_open(act, npc, favor))
    return _settled(act, npc, act.tell("The request to $npc was settled with no roll.", npc=npc))


@favor.command(Access.TABLE)
def list_(act: Act) -> Card:
    """See the party's Favors, and who earned them."""
    locks = rules.locks(act.ledger)
    alike = Counter((each.earner, each.story, locks.get(each.id)) for each in act.ledger.all(Favor))
    lines = [
        f"{'🔒' if lock else '🎟️'} {counted(count, 'Favor')} earned by {bold(act.name(earner))}{aside(story)}"
        + (f" · Locked: {TITLES[lock.trouble].lower()}" if lock else "")
        for (earner, story, lock), count in alike.items()
    ] or ["Earn some with `/carouse`."]
    lifted = standing.lifted(act.ledger)
    lines += [lift_line(act, npc) for npc in lifted]
    # First meetings never lapse and may be many, so open requests get the room first.
    soonest = sorted(lifted, key=lambda npc: not standing.open_request(act.ledger, npc))[:MOST_WITH_BUTTONS]
    steps = [step._replace(label=f"{step.label} · {act.name(npc)}") for npc in soonest for step in next_steps(act, npc)]
    controls = [*choice_of(steps, "Use or settle one"), *(spending_buttons(act) or [CAROUSE])]
    return Card(holdings(act), lines, controls, shareable=True)
