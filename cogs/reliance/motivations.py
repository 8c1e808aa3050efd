"""/motivation"""

from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import Group
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import NewName, Pick
from bot.messages.cards import Button, Call, Card, Colour
from bot.messages.text import bold, counted
from cogs.reliance.cards import getting_points, keep
from cogs.reliance.lookup import Own
from rules.core.refusal import Refusal
from rules.reliance.motivations import Kind, Motivation, check_motivation
from rules.reliance.points import holdings_of, without

group = Group("motivation", "What drives your character")


@group.command(Access.TABLE, form="New motivation")
def add(
    ctx: Context,
    character: Playing,
    name: Annotated[str, NewName("What drives them, like Protect my sister")],
    kind: Annotated[Kind, Pick("A minor motivation rolls a d4, and a major one a d8")],
) -> Card:
    """Give your character a motivation to place Reliance Points on."""
    held = holdings_of(ctx.draft, character.id)
    made = Motivation(character.id, ctx.draft.new_id(), name, kind)
    check_motivation(made, held.motivations)
    ctx.draft.put(made)
    ctx.record(f"$pc gained a {kind} motivation: $motivation.", pc=character, motivation=name)
    lines, buttons = [f"🕯️ {bold(name)} · {kind}"], getting_points(held)
    if held.strain.unassigned:
        lines.append(f"{counted(held.strain.unassigned, 'point')} to place.")
        buttons.append(Button("Place points", Call("reliance.place", {"character": character.id})).primary())
    buttons.append(add.button("Add another", character=character.id))
    return Card(f"{character.name} has a new motivation", lines, buttons)


@group.command(Access.TABLE, form="Reword a motivation")
def rename(ctx: Context, character: Playing, motivation: Own, name: Annotated[str, NewName("Its new name")]) -> Card:
    """Reword a motivation. Its points stay."""
    if motivation.severance and not ctx.is_gm:
        raise Refusal(f"“{motivation.name}” comes with a severance, so only a GM can reword it.")
    if name == motivation.name:
        raise Refusal("That is already its name.")
    renamed = replace(motivation, name=name)
    check_motivation(renamed, ctx.draft.of(Motivation, character.id))
    ctx.draft.put(renamed)
    return Card(
        lines=[ctx.tell("$pc reworded a motivation: $old → $new.", pc=character, old=motivation.name, new=name)]
    )


@group.command(Access.TABLE)
def remove(ctx: Context, character: Playing, name: Own) -> Card:
    """Let a motivation go, with any points on it."""
    if name.severance:
        raise Refusal(f"“{name.name}” comes with a severance, dormant or not. Only a GM's `/strain cure` ends that.")
    points = counted(name.points, "point")
    if name.points:
        ctx.confirm(f"“{name.name}” holds {points}, which would be lost with it.", "Remove it")
    held = holdings_of(ctx.draft, character.id)
    words = "$pc let go of the motivation $motivation" + (f", and lost its {points}." if name.points else ".")
    told = ctx.tell(words, pc=character, motivation=name.name)
    return Card(lines=[told, *keep(ctx, held, without(held, name))], colour=Colour.QUIET)
