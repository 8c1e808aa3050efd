"""Five-slot bonds."""

from collections.abc import Sequence

from bot.actions.act import Act
from bot.cog import Mechanic, Prompt
from bot.messages.cards import Control
from bot.messages.text import bold, chances, counted, names
from cogs.bonds import changing, coercion, declaring, turns, using  # noqa: F401  (Each adds to /bond.)
from cogs.bonds.cards import objective_line, request_line, whose
from cogs.bonds.guards import GUARDS
from cogs.bonds.listing import held_by
from cogs.bonds.meters import form_button, meter, meters_of
from cogs.bonds.objectives import milestone, objective
from cogs.bonds.options import bond
from rules.bonds import MECHANIC, checks
from rules.bonds.meters import Notches
from rules.bonds.objectives import Objective
from rules.bonds.slots import Bond, BondRequest, bonds_of
from rules.bonds.turns import waiting
from rules.table.cast import Character


class Bonds(Mechanic):
    key = MECHANIC
    title = "Bonds"
    emoji = "🧭"
    slash = (meter, bond, objective)
    guards = GUARDS
    primer = (
        "You have five slots: Favourite, Guru, Mentor, Protégé and Responsibility. Each holds a one-way bond.",
        "Start with `/meter set`, then `/bond declare` up to three. A GM runs a go-round with `/bond turns`.",
        "`/bond check` is d100 at or under the bond. `/bond of-course` needs no roll. `/bond coerce` forces a choice.",
        "`/bond nourish`, `/bond neglect` and `/bond abuse` move a bond's value.",
        "A later bond needs a GM's approval and starts at 5%. `/objective start` can earn it a better start.",
    )

    def first_steps(self, act: Act, pc: Character) -> Sequence[Control]:
        notched, bonded = act.ledger.all(Notches), act.ledger.all(Bond)
        return [form_button(pc)] if notched or bonded else []

    def sheet(self, act: Act, pc: Character) -> Sequence[str]:
        held = held_by(act, pc)
        return [*held, *meters_of(act, pc)] if held or act.ledger.of(Notches, pc.id) else []

    def odds(self, act: Act, pc: Character) -> Sequence[str]:
        return [
            f"{bold(act.name(each.target))} ({each.slot} {each.value}%): {chances(checks.chances(each.value))}"
            for each in bonds_of(act.ledger, pc.id).values()
        ]

    def prep(self, act: Act) -> Sequence[str]:
        ledger = act.ledger
        fading = (each for each in ledger.all(Bond) if each.fading and not ledger.get(Character, each.pc).retired)
        lines = [f"Near 0: {whose(act, each)}, at {each.value}%" for each in sorted(fading, key=lambda b: b.value)]
        lines += [request_line(act, each) for each in ledger.all(BondRequest)]
        lines += [objective_line(act, each) for each in ledger.all(Objective)]
        if left := waiting(ledger):
            lines.append(f"The go-round still waits for {names(act.name(turn.pc) for turn in left)}. `/bond turns`")
        return lines

    def prompt(self, act: Act) -> Prompt:
        moves = {"nourished": changing.nourish, "neglected": changing.neglect, "abused": changing.abuse}
        changes = [move.button(f"A bond was {verb}") for verb, move in moves.items()] if act.ledger.all(Bond) else []
        lines = []
        if asked := act.ledger.all(BondRequest):
            lines.append(f"Waiting for a GM: {counted(len(asked), 'new bond')}. `/bond list`")
        if goal := act.ledger.find(Objective):
            changes.append(milestone.button(f"A milestone for the objective (at {goal.score}%)"))
        return Prompt(lines, changes=changes)
