"""/character: the player characters."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import Group
from bot.actions.lookup import NO_SUCH_PC, Among, Playing, every_pc
from bot.actions.options import Flag, Member, NewName, Text
from bot.cog import Mechanic
from bot.messages.cards import Button, Call, Card, Colour, Offer
from bot.messages.text import bold, counted, escape, listed
from rules.core.fields import MAX_NAME, Person
from rules.core.names import part_matches, whole_matches
from rules.core.refusal import Refusal
from rules.table.campaign import Player
from rules.table.cast import Character, active_character, admitted, characters_of, check_character_share, transferred
from rules.table.creation import creation_finished, creation_opened, in_creation

character = Group("character", "Player characters")


def _mine(act: Act) -> Sequence[Character]:
    return characters_of(act.ledger, act.user.id)


def _retired(act: Act) -> Sequence[Character]:
    return [pc for pc in act.ledger.all(Character) if pc.retired and (act.is_gm or pc.player == act.user.id)]


def _with_creation(act: Act) -> list[Mechanic]:
    return [mechanic for mechanic in act.bot.mechanics if mechanic.has_creation]


def _seat(act: Act, player: Person, pc: Character) -> None:
    act.put(Player(player.id, player.name, pc.id))


@character.command(Access.GUEST, form="New character")
def create(
    act: Act,
    name: Annotated[str, NewName("The character's name")],
    player: Annotated[Person | None, Member("Who plays them, if not you (GM only)")] = None,
) -> Card:
    """Join the campaign with a new character."""
    player = player or act.user
    if player.id != act.user.id and not act.is_gm:
        raise Refusal("Only a GM can make a character for someone else.")
    retired = _retired(act)
    for index in whole_matches(name, [pc.name for pc in retired]):
        pc = retired[index]
        raise Offer(f"{pc.name} is retired, and can return.", return_.button("Bring them back", name=pc.id).once())
    check_character_share(act.ledger, player)
    pc = Character(act.new_id(), name, player.id)
    admitted(act.ledger, pc)
    _seat(act, player, act.put(pc))
    lines = [act.tell("$pc joined the party, played by $player.", pc=pc, player=player)]
    firsts = [step for mechanic in act.bot.mechanics for step in mechanic.first_steps(act, pc)]
    return Card(lines=lines, controls=[*firsts, Button("How to play", Call("help"))], colour=Colour.GOOD)


@character.command(Access.TABLE)
def switch(
    act: Act, name: Annotated[Character, Among("One of your characters", _mine, "You have no character called {}.")]
) -> Card:
    """Choose which of your characters your commands act for."""
    if name == active_character(act.ledger, act.user.id):
        raise Refusal(f"You are already playing {name.name}.")
    _seat(act, act.user, name)
    return Card(lines=[act.tell("$player switched to $pc.", player=act.user, pc=name)])


@character.command(Access.TABLE)
def rename(act: Act, character: Playing, name: Annotated[str, NewName("The new name")]) -> Card:
    """Rename a character. Every tie follows."""
    if name == character.name:
        raise Refusal(f"That is already {name}'s name.")
    renamed = replace(character, name=name)
    admitted(act.ledger, renamed)
    return Card(lines=[act.tell("$old became $new.", old=character.name, new=name, pc=act.put(renamed))])


@character.command(Access.TABLE)
def ready(
    act: Act,
    character: Playing,
    mechanic: Annotated[
        str | None,
        Text(
            "Just one mechanic (all if left out)", MAX_NAME, examples=lambda act: [m.title for m in _with_creation(act)]
        ),
    ] = None,
    reopen: Annotated[bool, Flag("Put them back in creation (GM only)")] = False,
) -> Card:
    """Finish a character's creation, so that the rules for play apply."""
    if reopen and not act.is_gm:
        raise Refusal("Only a GM can reopen creation.")
    mechanics = _with_creation(act)
    titles = [each.title for each in mechanics]
    chosen = [mechanics[index] for index in part_matches(mechanic, titles)] if mechanic else mechanics
    if mechanic and len(chosen) != 1:
        raise Refusal(f"“{mechanic}” is not one of: {', '.join(titles)}.")
    chosen = [each for each in chosen if in_creation(act.ledger, character.id, each.key) != reopen]
    if not chosen:
        raise Refusal(f"{character.name} is {'still in creation' if reopen else 'already out of creation'}.")
    for each in chosen:
        act.put((creation_opened if reopen else creation_finished)(act.ledger, character.id, each.key))
    scope = f" for {listed([each.title for each in chosen])}" if mechanic else ""
    return Card(lines=[act.tell(f"$pc {'went back into' if reopen else 'finished'} creation{scope}.", pc=character)])


@character.command(Access.TABLE)
def transfer(act: Act, character: Playing, player: Annotated[Person, Member("Their new player")]) -> Card:
    """Hand a character to another player."""
    act.put(transferred(act.ledger, character, player, by_gm=act.is_gm))
    if not act.ledger.find(Player, player.id):
        _seat(act, player, character)
    return Card(lines=[act.tell("$pc passed to $player.", pc=character, player=player)])


@character.command(Access.TABLE)
def retire(act: Act, character: Playing) -> Card:
    """Take a character out of play. Ties to them stay, and they can return."""
    act.put(replace(character, retired=True))
    lines = [act.tell("$pc retired.", pc=character), "Every tie to them is kept."]
    return Card(lines=lines, controls=[return_.button("Bring them back", name=character.id).once()])


@character.command(Access.TABLE)
def return_(
    act: Act,
    name: Annotated[Character, Among("A retired character", _retired, "You have no retired character called {}.")],
) -> Card:
    """Bring a retired character back into play."""
    return Card(lines=[act.tell("$pc returned.", pc=act.put(replace(name, retired=False)))], colour=Colour.GOOD)


@character.command(Access.GM)
def remove(act: Act, character: Annotated[Character, Among("The character to remove", every_pc, NO_SUCH_PC)]) -> Card:
    """Take a character out of the campaign, with their sheet and every tie to them."""
    ties = len(act.ledger.ties(character.id))
    along = f", with {counted(ties, 'tie')}" if ties else ""
    gentler = "" if character.retired else " To keep all of that, use `/character retire` instead."
    act.confirm(f"Remove {character.name}{along}? Their sheet and their dice go too.{gentler}", "Remove")
    act.drop(*act.ledger.about(character.id), character)
    told = act.tell(f"$gm removed $pc from the campaign{along}.", gm=act.user, pc=character)
    return Card(lines=[told, "A GM can take this back with `/undo`."], colour=Colour.QUIET)


@character.command(Access.GUEST)
def list_(act: Act) -> Card:
    """See everyone's characters."""
    everyone = sorted(act.ledger.all(Character), key=lambda pc: pc.retired)
    if not everyone:
        raise Offer("Nobody has made a character yet.", create.button("Create my character").primary())
    active = active_character(act.ledger, act.user.id)
    lines = []
    for pc in everyone:
        player = act.ledger.find(Player, pc.player)
        state = " · retired" if pc.retired else " · active" if pc == active and len(_mine(act)) > 1 else ""
        lines.append(f"{bold(pc.name)} · {escape(player.name) if player else 'no player'}{state}")
    return Card(f"{act.campaign.name}: characters", lines, shareable=True)
