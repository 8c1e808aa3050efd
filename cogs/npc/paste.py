"""The box for pasting many names, which /npc list offers."""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.lookup import ask_if_close_to_hidden
from bot.commands.options import Flag, Option
from bot.messages.cards import Button, Card, Colour, Field, Form, RefusalWithButtons
from bot.messages.text import counted, listed, shorten
from bot.messages.text import names as named
from cogs.npc.options import KIND
from rules.core.fields import MAX_NAME
from rules.table.cast import Kind
from rules.table.npcs import MAX_PASTED, add_npcs, items_in, names_in

BOX_SIZE = 4000  # Discord's most.


@control("npc.paste", Access.TABLE)
def paste(
    ctx: Context,
    names: Annotated[str | None, Option()] = None,
    kind: Annotated[Kind, KIND] = Kind.PERSON,
    hidden: Annotated[bool, Flag()] = False,
    at_commas: Annotated[bool | None, Flag()] = None,
) -> Card | Form:
    if names is None:
        return _form(ctx)
    if at_commas is None:
        _ask_about_commas(ctx, names)
    newcomers = names_in(names, at_commas=bool(at_commas))
    added, known, secret = add_npcs(
        ctx.draft, newcomers, kind, hidden=hidden, by_gm=ctx.is_gm, sees_secrets=ctx.sees_secrets
    )
    if secret:
        ctx.confirm(f"Already in the cast, hidden: {listed(secret)}. They will stay so.", "Add the rest")
    for npc in added:
        if not hidden:
            ask_if_close_to_hidden(ctx, npc.name, Button("Add them all hidden", ctx.again(hidden=True)).once())
        ctx.record("$npc joined the cast, hidden." if hidden else "$npc joined the cast.", npc=npc)
    lines = [f"{named(npc.name for npc in added)} joined the cast{', hidden' if hidden else ''}."]
    if known:
        lines.append(f"Already here: {named(known)}.")
    return Card(lines=lines, colour=Colour.GOOD)


def _ask_about_commas(ctx: Context, pasted: str) -> None:
    """A comma may separate names, as in "Osk, Wren", or be part of one, as in "Ilse, the Elder"."""
    whole, split = items_in(pasted), items_in(pasted, at_commas=True)
    if doubtful := next((item for item in whole if "," in item), None):
        raise RefusalWithButtons(
            f"Do commas separate the names in “{shorten(doubtful, MAX_NAME)}”?",
            Button(f"Yes, add {counted(len(split), 'name')}", ctx.again(at_commas=True)).primary().once(),
            Button(f"No, add {counted(len(whole), 'name')}", ctx.again(at_commas=False)).once(),
        )


def _form(ctx: Context) -> Form:
    fields = [
        Field("names", "Names", hint=f"One on each line, up to {MAX_PASTED}", limit=BOX_SIZE, paragraph=True),
        Field("kind", "Kind", Kind.PERSON.value, choices=KIND.choices(Kind)),
    ]
    if ctx.is_gm:
        fields.append(Field("hidden", "Hide them from the players", "false", required=False, checkbox=True))
    return Form("Add many to the cast", paste.call(), fields)
