"""/objective"""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import Group, control
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import Pick, Rolled, Text
from bot.messages.cards import Card, Colour, RefusalWithButtons, Stale
from bot.messages.text import dice
from cogs.bonds.cards import ends, gauge, gms, quoted, whose
from cogs.bonds.declaring import check_offering_others, start_bond
from cogs.bonds.options import AnySlot, Description, NewTarget
from cogs.bonds.vacancy import check_vacant, finish_creation
from rules.bonds.objectives import D10, Milestone, Objective, advanced
from rules.bonds.slots import MAX_VALUE
from rules.core.refusal import Refusal
from rules.table.cast import Character

objective = Group("objective", "A cabal objective that gives a new bond a head start")


def _current(ctx: Context) -> Objective:
    if goal := ctx.draft.find(Objective):
        return goal
    raise RefusalWithButtons("The cabal has no objective.", start.button("Start one"))


def _as_shown(ctx: Context, goal: int, score: int) -> Objective:
    """A button names the score that it was shown with, so a second press adds nothing."""
    found = ctx.draft.find(Objective)
    if not found or (found.id, found.score) != (goal, score):
        raise Refusal("The objective has moved on since then. See `/objective show`.")
    return found


def _tell(ctx: Context, goal: Objective, deed: str, detail: str = ".", *, words: str = "") -> str:
    sentence = f"$user {deed} the objective to win $target as $pc's {goal.slot}{detail}" + (" $words" if words else "")
    pc, target = ends(ctx, goal.bond)
    return ctx.tell(sentence, user=ctx.user, pc=pc, target=target, words=words)


def _card(ctx: Context, before: Objective, after: Objective, lines: Sequence[str]) -> Card:
    shown = {"goal": after.id, "score": after.score}
    kinds = Milestone if after.score < MAX_VALUE else ()
    controls = [reach.button(f"{kind.capitalize()} milestone", kind=kind, **shown).once() for kind in kinds]
    lines = [f"To win {whose(ctx, after.bond)}", *lines, gauge(before.score, after.score)]
    if after.score:
        lines.append(f"Completed now, the bond would start at {after.bond.value}%.")
        controls.append(finish.button("Complete", **shown).primary().once())
    return Card("🎯 The cabal's objective", lines, controls)


@objective.command(Access.TABLE, form="New objective")
def start(ctx: Context, character: Playing, slot: AnySlot, target: NewTarget, description: Description) -> Card:
    """Have the cabal work towards a new bond for your character."""
    if ctx.draft.find(Objective):
        raise RefusalWithButtons(
            "The cabal pursues one objective at a time. Complete or abandon it first.", show.button("See it")
        )
    check_offering_others(ctx, character, slot, target)
    goal = ctx.draft.put(Objective(ctx.draft.new_id(), character.id, target.id, slot, description))
    _tell(ctx, goal, "started", words=description)
    return _card(ctx, goal, goal, quoted(description))


@objective.command(Access.TABLE)
def show(ctx: Context) -> Card:
    """See how far the cabal's objective has come."""
    return objective_card(ctx)


def objective_card(ctx: Context) -> Card:
    goal = _current(ctx)
    card = _card(ctx, goal, goal, quoted(goal.description))
    card.shareable = True
    return card


@objective.command(Access.TABLE, form="A milestone")
def milestone(
    ctx: Context,
    kind: Annotated[Milestone, Pick("Petty adds 1d10+5, and intense 2d10+10")],
    description: Annotated[str, Text("What the cabal did")] = "",
    rolled: Rolled = None,
) -> Card:
    """Roll for a step that the cabal has taken towards its objective."""
    return _advance(ctx, _current(ctx), kind, description, rolled)


@control("objective.reach", Access.TABLE)
def reach(ctx: Context, goal: int, score: int, kind: Milestone) -> Card:
    return _advance(ctx, _as_shown(ctx, goal, score), kind)


def _advance(
    ctx: Context, before: Objective, kind: Milestone, description: str = "", rolled: str | None = None
) -> Card:
    faces = ctx.draft.roll(kind.dice, D10, rolled)
    after = ctx.draft.put(advanced(before, kind, faces))
    _tell(ctx, after, "advanced", f" ({kind} milestone): {before.score}% → {after.score}%.", words=description)
    roll = f"{kind.capitalize()} milestone: {dice(faces, D10)} +{kind.bonus} = **{sum(faces) + kind.bonus}**"
    lapsed = ["The score has moved, so the request to complete it has lapsed."] if before.claimed else []
    return _card(ctx, before, after, [*quoted(description), roll, *lapsed])


@objective.command(Access.TABLE)
def complete(ctx: Context) -> Card:
    """Finish the objective, and start its bond at half the score. A GM confirms it."""
    return _complete(ctx, _current(ctx))


@control("objective.finish", Access.TABLE)
def finish(ctx: Context, goal: int, score: int) -> Card:
    return _complete(ctx, _as_shown(ctx, goal, score))


def _complete(ctx: Context, goal: Objective) -> Card:
    if not goal.score:
        raise Refusal("The objective is still at 0%. Record a step with `/objective milestone` first.")
    if not ctx.is_gm:
        return _claim(ctx, goal)
    ctx.draft.drop(goal)
    check_vacant(ctx, goal.bond)  # A merge or an undo may have filled what the objective had kept free.
    _tell(ctx, goal, "completed", f": it reached {goal.score}%, so the bond started at {goal.bond.value}%.")
    card = start_bond(ctx, goal.bond)
    card.lines = [*card.lines, f"🎯 The objective is complete at {goal.score}%, and the bond starts at half that."]
    card.footer = finish_creation(ctx, goal.pc)
    return card


def _claim(ctx: Context, goal: Objective) -> Card:
    if goal.claimed:
        raise Stale("A GM has been asked already, and can confirm it with `/objective complete`.", objective_card(ctx))
    ctx.draft.put(replace(goal, claimed=True))
    lines = [
        _tell(ctx, goal, "asked to complete", f", at {goal.score}%."),
        f"If a GM approves, the bond starts at **{goal.bond.value}%**.",
    ]
    controls = [
        rule_on.button("Approve", goal=goal.id, score=goal.score, approved=True).primary().once(),
        rule_on.button("Decline", goal=goal.id, score=goal.score, approved=False).once(),
    ]
    return Card("🎯 Is the objective complete?", lines, controls, Colour.MIXED, pings=gms(ctx))


@control("objective.rule", Access.GM)
def rule_on(ctx: Context, goal: int, score: int, approved: bool) -> Card:
    claimed = _as_shown(ctx, goal, score)
    if not claimed.claimed:
        raise Refusal("That request has been answered. See `/objective show`.")
    if approved:
        return _complete(ctx, claimed)
    unfinished = ctx.draft.put(replace(claimed, claimed=False))
    _tell(ctx, unfinished, "declined to complete")
    return _card(ctx, unfinished, unfinished, ["The GM says that there is more to do."])


@objective.command(Access.TABLE)
def abandon(ctx: Context) -> Card:
    """Give up the objective and its score."""
    goal = _current(ctx)
    ctx.play(ctx.draft.get(Character, goal.pc))
    ctx.draft.drop(goal)
    return Card(lines=[_tell(ctx, goal, "abandoned", f", at {goal.score}%.")], colour=Colour.QUIET)
