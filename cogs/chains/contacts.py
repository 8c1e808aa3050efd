"""/contact"""

from collections.abc import Sequence
from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import Group
from bot.commands.context import Context
from bot.commands.lookup import Among, AnyNpc, Playing, Watching, playing
from bot.commands.notes import new_note, noted
from bot.commands.options import Pick, Text
from bot.messages.cards import Card, Colour
from bot.messages.text import aside, bold
from rules import chains as rules
from rules.chains import Contact, Role
from rules.core.refusal import Refusal
from rules.table.cast import Character, Npc
from rules.table.creation import creation_entered, in_creation

contact = Group("contact", "The people whom your character knows outside the crew")

MARKS = {Role.FRIEND: "🔺", Role.NEUTRAL: "▫️", Role.RIVAL: "🔻"}


def _known(ctx: Context) -> Sequence[Npc]:
    pc = playing(ctx)
    return [ctx.draft.get(Npc, each.npc) for each in ctx.draft.of(Contact, pc.id)] if pc else []


Known = Annotated[Npc, Among("One of your contacts", _known, "That character has no contact called {}.")]
ContactNote = Annotated[str | None, Text("Who they are to you")]
NewNote = Annotated[str | None, new_note("Who they are to you")]
_ROLE = Pick("A close friend, a rival, or neither")


def _keep(ctx: Context, kept: Contact) -> None:
    new = in_creation(ctx.draft, kept.pc, rules.MECHANIC)
    rules.check_contact(kept, ctx.draft.of(Contact, kept.pc), in_creation=new)
    ctx.draft.put(kept)
    ctx.draft.put(creation_entered(ctx.draft, kept.pc, rules.MECHANIC))


def _line(ctx: Context, each: Contact, before: Contact | None = None) -> str:
    role = f"{before.role} → **{each.role}**" if before and before.role != each.role else each.role
    return f"{MARKS[each.role]} {bold(ctx.name(each.npc))} · {role}{aside(each.note)}"


def contacts_of(ctx: Context, pc: Character) -> list[str]:
    return [_line(ctx, each) for each in ctx.draft.of(Contact, pc.id)]


@contact.command(Access.TABLE, form="New contact")
def add(
    ctx: Context, character: Playing, npc: AnyNpc, role: Annotated[Role, _ROLE] = Role.NEUTRAL, note: ContactNote = None
) -> Card:
    """Add a friend, a rival or a neutral contact."""
    if ctx.draft.find(Contact, character.id, npc.id):
        raise Refusal(f"{npc.name} is already {character.name}'s contact. Change that with `/contact edit`.")
    made = Contact(character.id, npc.id, role, noted(note))
    _keep(ctx, made)
    ctx.record(f"$pc gained $npc as a {role} contact.", pc=character, npc=npc)
    return Card(f"{character.name} has a new contact", [_line(ctx, made)])


@contact.command(Access.TABLE)
def edit(
    ctx: Context, character: Playing, npc: Known, role: Annotated[Role | None, _ROLE] = None, note: NewNote = None
) -> Card:
    """Change a contact's role or note."""
    before = ctx.draft.get(Contact, character.id, npc.id)
    after = Contact(character.id, npc.id, role or before.role, noted(note, before.note))
    if after == before:
        raise Refusal("That would change nothing. Give a new role or note.")
    _keep(ctx, after)
    what = f"{before.role} → {after.role}" if after.role != before.role else "its note"
    ctx.record(f"$pc changed the contact $npc: {what}.", pc=character, npc=npc)
    return Card(f"{character.name}'s contact changes", [_line(ctx, after, before)])


@contact.command(Access.TABLE)
def remove(ctx: Context, character: Playing, npc: Known) -> Card:
    """Lose touch with a contact."""
    ctx.draft.drop(ctx.draft.get(Contact, character.id, npc.id))
    return Card(lines=[ctx.tell("$pc lost touch with $npc.", pc=character, npc=npc)], colour=Colour.QUIET)


@contact.command(Access.TABLE)
def list_(ctx: Context, character: Watching) -> Card:
    """See a character's contacts."""
    lines = contacts_of(ctx, character) or ["None yet. Name one with `/contact add`."]
    return Card(f"{character.name}'s contacts", lines, shareable=True)
