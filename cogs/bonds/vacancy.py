"""What every way of starting a bond checks first, and what ends creation."""

from bot.commands.context import Context
from rules.bonds import MECHANIC
from rules.bonds.objectives import Objective
from rules.bonds.slots import Bond, Slot, bonds_of
from rules.core.refusal import Refusal
from rules.table.creation import creation_finished, in_creation


def check_target(ctx: Context, pc: int, target: int) -> None:
    holder, name = ctx.name(pc), ctx.name(target)
    if pc == target:
        raise Refusal(f"{holder} can't have a bond with themselves. Pick someone else.")
    if held := ctx.draft.find(Bond, pc, target):
        raise Refusal(f"{name} is already {holder}'s {held.slot}, and nobody fills two slots. See `/bond end`.")
    if (goal := ctx.draft.find(Objective)) and (goal.pc, goal.target) == (pc, target):
        raise Refusal(f"The cabal is already working to win {name} as {holder}'s {goal.slot}. See `/objective show`.")


def check_slot(ctx: Context, pc: int, slot: Slot) -> None:
    holder = ctx.name(pc)
    if held := bonds_of(ctx.draft, pc).get(slot):
        raise Refusal(f"{holder}'s {slot} slot is filled by {ctx.name(held.target)}. Free it with `/bond end`.")
    if (goal := ctx.draft.find(Objective)) and (goal.pc, goal.slot) == (pc, slot):
        raise Refusal(f"{holder}'s {slot} slot is kept for the cabal's objective. See `/objective show`.")


def check_vacant(ctx: Context, bond: Bond) -> None:
    check_target(ctx, bond.pc, bond.target)
    check_slot(ctx, bond.pc, bond.slot)


def finish_creation(ctx: Context, pc: int) -> str:
    """Returns a footer if this is what ended it."""
    was_new = in_creation(ctx.draft, pc, MECHANIC)
    ctx.draft.put(creation_finished(ctx.draft, pc, MECHANIC))
    return "Creation is over: bonds no longer follow the meters" if was_new else ""
