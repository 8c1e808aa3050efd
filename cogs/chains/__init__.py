"""Chains and Contacts."""

from collections.abc import Sequence
from importlib import import_module

from bot.cog import Mechanic, Prompt
from bot.commands.context import Context
from bot.messages.cards import Control
from bot.messages.text import chances
from cogs.chains import chains, contacts
from cogs.chains.cards import chain_line
from cogs.chains.chains import chain as chain
from cogs.chains.chains import chains_of
from cogs.chains.contacts import contact as contact
from cogs.chains.contacts import contacts_of
from cogs.chains.guards import GUARDS
from rules import chains as rules
from rules.chains import Chain, Contact
from rules.table.cast import Character


class Chains(Mechanic):
    key = rules.MECHANIC
    title = "Chains and Contacts"
    emoji = "⛓️"
    modules = tuple(import_module(f"cogs.chains.{name}") for name in ("chains", "contacts"))
    guards = GUARDS
    primer = (
        "Each pair of characters shares one chain. Tightness says how they get on, and heat how much it matters.",
        "Start with `/chain forge`, then move it a step at a time with the buttons on its card.",
        "`/chain roll` is 2d6 + heat. `/chain help` loosens the chain, and `/chain hinder` tightens it.",
        "`/contact add` names a friend, a rival or anyone else whom you know.",
    )

    def first_steps(self, ctx: Context, pc: Character) -> Sequence[Control]:
        steps = [chains.forge.button("Forge a chain", character=pc.id)] if ctx.draft.all(Chain) else []
        if ctx.draft.all(Contact):
            steps.append(contacts.add.button("Add a contact", character=pc.id))
        return steps

    def sheet(self, ctx: Context, pc: Character) -> Sequence[str]:
        return [*chains_of(ctx, pc), *contacts_of(ctx, pc)]

    def odds(self, ctx: Context, pc: Character) -> Sequence[str]:
        heats = sorted({each.heat for each in ctx.draft.of(Chain, pc.id)})
        return [f"**Heat +{heat}:** {chances(rules.chances(heat))}" for heat in heats]

    def prep(self, ctx: Context) -> Sequence[str]:
        notable = filter(rules.needs_attention, ctx.draft.all(Chain))
        return [chain_line(each, ctx.name(each.first), ctx.name(each.second)) for each in notable]

    def prompt(self, ctx: Context) -> Prompt:
        moves = {"heated": chains.heat, "cooled": chains.cool, "tightened": chains.tighten, "loosened": chains.loosen}
        changes = [move.button(f"A chain {verb}") for verb, move in moves.items()] if ctx.draft.all(Chain) else []
        if ctx.draft.all(Contact):
            changes.append(contacts.add.button("A new contact"))
        return Prompt(changes=changes)
