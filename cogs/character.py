"""/character: the player characters."""

from collections.abc import Sequence
from typing import Annotated

from bot.cog import Cog, Mechanic, mechanics
from bot.commands.access import Access
from bot.commands.action import Group
from bot.commands.context import Context
from bot.commands.lookup import NO_SUCH_PC, Among, Playing, every_pc
from bot.commands.options import Flag, Member, NewName, Text
from bot.messages.cards import Button, Card, Colour, Reference, RefusalWithButtons
from bot.messages.text import bold, counted, escape
from rules.core.fields import MAX_NAME, Person
from rules.core.names import part_matches
from rules.core.refusal import Refusal
from rules.table import characters as rules
from rules.table.campaign import Player
from rules.table.cast import Character, active_character, characters_of

character = Group("character", "Player characters")

HELP = Reference("help")


def _mine(ctx: Context) -> Sequence[Character]:
    return characters_of(ctx.draft, ctx.user.id)


def _retired(ctx: Context) -> Sequence[Character]:
    return rules.returnable(ctx.draft, ctx.user.id, by_gm=ctx.is_gm)


def _return_button(pc: Character) -> Button:
    return return_.button("Bring them back", name=pc.id).once()


def _with_creation(ctx: Context) -> list[Mechanic]:
    return [mechanic for mechanic in mechanics(ctx) if mechanic.has_creation]


def _mechanic_called(ctx: Context, name: str) -> Mechanic:
    """The mechanic with this key, which buttons carry, or with this title, which people type."""
    possible = _with_creation(ctx)
    titles = [each.title for each in possible]
    found = [each for each in possible if each.key == name] or [possible[index] for index in part_matches(name, titles)]
    if len(found) != 1:
        raise Refusal(f"“{name}” is not one of: {', '.join(titles)}.")
    return found[0]


@character.command(Access.GUEST, form="New character")
def create(
    ctx: Context,
    name: Annotated[str, NewName("The character's name")],
    player: Annotated[Person | None, Member("Who plays them, if not you (GM only)")] = None,
) -> Card:
    """Join the campaign with a new character."""
    player = player or ctx.user
    try:
        pc = rules.create(ctx.draft, name, player, by=ctx.user, by_gm=ctx.is_gm)
    except rules.CanReturn as refusal:
        raise RefusalWithButtons(str(refusal), _return_button(refusal.pc)) from None
    lines = [ctx.tell("$pc joined the party, played by $player.", pc=pc, player=player)]
    firsts = [step for mechanic in mechanics(ctx) for step in mechanic.first_steps(ctx, pc)]
    return Card(lines=lines, controls=[*firsts, HELP.button("How to play")], colour=Colour.GOOD)


@character.command(Access.TABLE)
def switch(
    ctx: Context, name: Annotated[Character, Among("One of your characters", _mine, "You have no character called {}.")]
) -> Card:
    """Choose which of your characters your commands act for."""
    rules.switch(ctx.draft, ctx.user, name)
    return Card(lines=[ctx.tell("$player switched to $pc.", player=ctx.user, pc=name)])


@character.command(Access.TABLE)
def rename(ctx: Context, character: Playing, name: Annotated[str, NewName("The new name")]) -> Card:
    """Rename a character. Every tie follows."""
    renamed = rules.rename(ctx.draft, character, name)
    return Card(lines=[ctx.tell("$old became $new.", old=character.name, new=name, pc=renamed)])


@character.command(Access.TABLE)
def ready(
    ctx: Context,
    character: Playing,
    mechanic: Annotated[
        str | None,
        Text(
            "Just one mechanic (all if left out)", MAX_NAME, examples=lambda ctx: [m.title for m in _with_creation(ctx)]
        ),
    ] = None,
    reopen: Annotated[bool, Flag("Put them back in creation (GM only)")] = False,
) -> Card:
    """Finish a character's creation, so that the rules for play apply."""
    chosen = [_mechanic_called(ctx, mechanic)] if mechanic else _with_creation(ctx)
    rules.ready(ctx.draft, character, [each.key for each in chosen], reopen=reopen, by_gm=ctx.is_gm)
    scope = f" for {chosen[0].title}" if mechanic else ""
    return Card(lines=[ctx.tell(f"$pc {'went back into' if reopen else 'finished'} creation{scope}.", pc=character)])


@character.command(Access.TABLE)
def transfer(ctx: Context, character: Playing, player: Annotated[Person, Member("Their new player")]) -> Card:
    """Hand a character to another player."""
    rules.transfer(ctx.draft, character, player, by_gm=ctx.is_gm)
    return Card(lines=[ctx.tell("$pc passed to $player.", pc=character, player=player)])


@character.command(Access.TABLE)
def retire(ctx: Context, character: Playing) -> Card:
    """Take a character out of play. Ties to them stay, and they can return."""
    rules.retire(ctx.draft, character)
    lines = [ctx.tell("$pc retired.", pc=character), "Every tie to them is kept."]
    return Card(lines=lines, controls=[_return_button(character)])


@character.command(Access.TABLE)
def return_(
    ctx: Context,
    name: Annotated[Character, Among("A retired character", _retired, "You have no retired character called {}.")],
) -> Card:
    """Bring a retired character back into play."""
    rules.bring_back(ctx.draft, name)
    return Card(lines=[ctx.tell("$pc returned.", pc=name)], colour=Colour.GOOD)


@character.command(Access.GM)
def remove(
    ctx: Context, character: Annotated[Character, Among("The character to remove", every_pc, NO_SUCH_PC)]
) -> Card:
    """Take a character out of the campaign, with their sheet and every tie to them."""
    ties = len(ctx.draft.ties(character.id))
    along = f", with {counted(ties, 'tie')}" if ties else ""
    gentler = "" if character.retired else " To keep all of that, use `/character retire` instead."
    ctx.confirm(f"Remove {character.name}{along}? Their sheet and their dice go too.{gentler}", "Remove")
    rules.remove(ctx.draft, character)
    told = ctx.tell(f"$gm removed $pc from the campaign{along}.", gm=ctx.user, pc=character)
    return Card(lines=[told, "A GM can take this back with `/undo`."], colour=Colour.QUIET)


@character.command(Access.GUEST)
def list_(ctx: Context) -> Card:
    """See everyone's characters."""
    everyone = sorted(ctx.draft.all(Character), key=lambda pc: pc.retired)
    if not everyone:
        raise RefusalWithButtons("Nobody has made a character yet.", create.button("Create my character").primary())
    active = active_character(ctx.draft, ctx.user.id)
    lines = []
    for pc in everyone:
        player = ctx.draft.find(Player, pc.player)
        state = " · retired" if pc.retired else " · active" if pc == active and len(_mine(ctx)) > 1 else ""
        lines.append(f"{bold(pc.name)} · {escape(player.name) if player else 'no player'}{state}")
    return Card(f"{ctx.campaign.name}: characters", lines, shareable=True)


class CharacterCog(Cog, name="Character"):
    """Offers this module's actions."""
