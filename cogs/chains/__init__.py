"""Chains and Contacts."""

from collections.abc import Sequence

from bot.actions.act import Act
from bot.cog import Mechanic, Prompt
from bot.messages.cards import Control
from bot.messages.text import chances
from cogs.chains import chains, contacts
from cogs.chains.cards import chain_line
from cogs.chains.chains import chain, chains_of
from cogs.chains.contacts import contact, contacts_of
from cogs.chains.guards import GUARDS
from rules import chains as rules
from rules.chains import Chain, Contact
from rules.table.cast import Character


class Chains(Mechanic):
    key = rules.MECHANIC
    title = "Chains and Contacts"
    emoji = "⛓️"
    slash = (chain, contact)
    guards = GUARDS
    primer = (
        "Each pair of characters shares one chain. Tightness says how they get on, and heat how much it matters.",
        "Start with `/chain forge`, then move it a step at a time with the buttons on its card.",
        "`/chain roll` is 2d6 + heat. `/chain help` loosens the chain, and `/chain hinder` tightens it.",
        "`/contact add` names a friend, a rival or anyone else whom you know.",
    )

    def first_steps(self, act: Act, pc: Character) -> Sequence[Control]:
        steps = [chains.forge.button("Forge a chain", character=pc.id)] if act.ledger.all(Chain) else []
        if act.ledger.all(Contact):
            steps.append(contacts.add.button("Add a contact", character=pc.id))
        return steps

    def sheet(self, act: Act, pc: Character) -> Sequence[str]:
        return [*chains_of(act, pc), *contacts_of(act, pc)]

    def odds(self, act: Act, pc: Character) -> Sequence[str]:
        heats = sorted({each.heat for each in act.ledger.of(Chain, pc.id)})
        return [f"**Heat +{heat}:** {chances(rules.chances(heat))}" for heat in heats]

    def prep(self, act: Act) -> Sequence[str]:
        notable = filter(rules.needs_attention, act.ledger.all(Chain))
        return [chain_line(each, act.name(each.first), act.name(each.second)) for each in notable]

    def prompt(self, act: Act) -> Prompt:
        moves = {"heated": chains.heat, "cooled": chains.cool, "tightened": chains.tighten, "loosened": chains.loosen}
        changes = [move.button(f"A chain {verb}") for verb, move in moves.items()] if act.ledger.all(Chain) else []
        if act.ledger.all(Contact):
            changes.append(contacts.add.button("A new contact"))
        return Prompt(changes=changes)
