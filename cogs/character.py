"""/character: the player characters."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from bot.cog import Cog, Mechanic, mechanics
from bot.commands.access import Access
from bot.commands.action import Group
from bot.commands.context import Context
from bot.commands.lookup import NO_SUCH_PC, Among, Playing, every_pc
from bot.commands.options import Flag, Member, NewName, Text
from bot.messages.cards import Button, Call, Card, Colour, RefusalWithButtons
from bot.messages.text import bold, counted, escape, listed
from rules.core.fields import MAX_NAME, Person
from rules.core.names import part_matches, whole_matches
from rules.core.refusal import Refusal
from rules.table.campaign import Player
from rules.table.cast import Character, active_character, admitted, characters_of, check_character_share, transferred
from rules.table.creation import creation_finished, creation_opened, in_creation

character = Group("character", "Player characters")


def _mine(ctx: Context) -> Sequence[Character]:
    return characters_of(ctx.draft, ctx.user.id)


def _retired(ctx: Context) -> Sequence[Character]:
    return [pc for pc in ctx.draft.all(Character) if pc.retired and (ctx.is_gm or pc.player == ctx.user.id)]


def _with_creation(ctx: Context) -> list[Mechanic]:
    return [mechanic for mechanic in mechanics(ctx) if mechanic.has_creation]


def _seat(ctx: Context, player: Person, pc: Character) -> None:
    ctx.draft.put(Player(player.id, player.name, pc.id))


@character.command(Access.GUEST, form="New character")
def create(
    ctx: Context,
    name: Annotated[str, NewName("The character's name")],
    player: Annotated[Person | None, Member("Who plays them, if not you (GM only)")] = None,
) -> Card:
    """Join the campaign with a new character."""
    player = player or ctx.user
    if player.id != ctx.user.id and not ctx.is_gm:
        raise Refusal("Only a GM can make a character for someone else.")
    retired = _retired(ctx)
    for index in whole_matches(name, [pc.name for pc in retired]):
        pc = retired[index]
        raise RefusalWithButtons(
            f"{pc.name} is retired, and can return.", return_.button("Bring them back", name=pc.id).once()
        )
    check_character_share(ctx.draft, player)
    pc = Character(ctx.draft.new_id(), name, player.id)
    admitted(ctx.draft, pc)
    _seat(ctx, player, ctx.draft.put(pc))
    lines = [ctx.tell("$pc joined the party, played by $player.", pc=pc, player=player)]
    firsts = [step for mechanic in mechanics(ctx) for step in mechanic.first_steps(ctx, pc)]
    return Card(lines=lines, controls=[*firsts, Button("How to play", Call("help"))], colour=Colour.GOOD)


@character.command(Access.TABLE)
def switch(
    ctx: Context, name: Annotated[Character, Among("One of your characters", _mine, "You have no character called {}.")]
) -> Card:
    """Choose which of your characters your commands act for."""
    if name == active_character(ctx.draft, ctx.user.id):
        raise Refusal(f"You are already playing {name.name}.")
    _seat(ctx, ctx.user, name)
    return Card(lines=[ctx.tell("$player switched to $pc.", player=ctx.user, pc=name)])


@character.command(Access.TABLE)
def rename(ctx: Context, character: Playing, name: Annotated[str, NewName("The new name")]) -> Card:
    """Rename a character. Every tie follows."""
    if name == character.name:
        raise Refusal(f"That is already {name}'s name.")
    renamed = replace(character, name=name)
    admitted(ctx.draft, renamed)
    return Card(lines=[ctx.tell("$old became $new.", old=character.name, new=name, pc=ctx.draft.put(renamed))])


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
    if reopen and not ctx.is_gm:
        raise Refusal("Only a GM can reopen creation.")
    possible = _with_creation(ctx)
    titles = [each.title for each in possible]
    chosen = [possible[index] for index in part_matches(mechanic, titles)] if mechanic else possible
    if mechanic and len(chosen) != 1:
        raise Refusal(f"“{mechanic}” is not one of: {', '.join(titles)}.")
    chosen = [each for each in chosen if in_creation(ctx.draft, character.id, each.key) != reopen]
    if not chosen:
        raise Refusal(f"{character.name} is {'still in creation' if reopen else 'already out of creation'}.")
    for each in chosen:
        ctx.draft.put((creation_opened if reopen else creation_finished)(ctx.draft, character.id, each.key))
    scope = f" for {listed([each.title for each in chosen])}" if mechanic else ""
    return Card(lines=[ctx.tell(f"$pc {'went back into' if reopen else 'finished'} creation{scope}.", pc=character)])


@character.command(Access.TABLE)
def transfer(ctx: Context, character: Playing, player: Annotated[Person, Member("Their new player")]) -> Card:
    """Hand a character to another player."""
    ctx.draft.put(transferred(ctx.draft, character, player, by_gm=ctx.is_gm))
    if not ctx.draft.find(Player, player.id):
        _seat(ctx, player, character)
    return Card(lines=[ctx.tell("$pc passed to $player.", pc=character, player=player)])


@character.command(Access.TABLE)
def retire(ctx: Context, character: Playing) -> Card:
    """Take a character out of play. Ties to them stay, and they can return."""
    ctx.draft.put(replace(character, retired=True))
    lines = [ctx.tell("$pc retired.", pc=character), "Every tie to them is kept."]
    return Card(lines=lines, controls=[return_.button("Bring them back", name=character.id).once()])


@character.command(Access.TABLE)
def return_(
    ctx: Context,
    name: Annotated[Character, Among("A retired character", _retired, "You have no retired character called {}.")],
) -> Card:
    """Bring a retired character back into play."""
    return Card(lines=[ctx.tell("$pc returned.", pc=ctx.draft.put(replace(name, retired=False)))], colour=Colour.GOOD)


@character.command(Access.GM)
def remove(
    ctx: Context, character: Annotated[Character, Among("The character to remove", every_pc, NO_SUCH_PC)]
) -> Card:
    """Take a character out of the campaign, with their sheet and every tie to them."""
    ties = len(ctx.draft.ties(character.id))
    along = f", with {counted(ties, 'tie')}" if ties else ""
    gentler = "" if character.retired else " To keep all of that, use `/character retire` instead."
    ctx.confirm(f"Remove {character.name}{along}? Their sheet and their dice go too.{gentler}", "Remove")
    ctx.draft.drop(*ctx.draft.about(character.id), character)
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
