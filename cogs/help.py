"""/help. Whatever it says of a command comes from the command itself."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from bot.cog import Cog, Mechanic, loaded_cogs, mechanics
from bot.commands.access import Access
from bot.commands.action import Action, command
from bot.commands.context import Context
from bot.commands.lookup import Among
from bot.messages.cards import Card, Menu
from bot.messages.text import escape
from cogs.common.ties import sections
from rules.core.names import fold

FOR_GMS = (
    "1. `/campaign create` in the channel where you play.",
    "2. Have each player `/character create`. Use the mechanics that you like: the rest stay out of sight.",
    "3. `/session start` and `/session end`, or `/session schedule` once. I call for the closing rolls.",
    "4. `/session prep` before you play, for what is unused, unresolved or going quiet.",
    "",
    "You can act for any character, `/undo` any change, and keep secrets with a hidden `/npc add`.",
)
FOR_PLAYERS = (
    "1. `/character create` in your campaign's channel.",
    "2. Ask your GM which mechanics the table uses, and pick them from the menu below.",
    "3. `/sheet` shows all that you have, and `/map` who is tied to whom.",
    "",
    "Part of a name is enough. For real dice, fill in *rolled*. After a slip, `/undo`.",
)
_FOR_WHOM = {Access.GM: " (GM)", Access.GM_OR_MANAGER: " (GM)"}


class Topic(NamedTuple):
    id: int
    label: str
    primer: Sequence[str] = ()
    commands: Sequence[Action] = ()
    in_menu: bool = True


def _topics(ctx: Context) -> list[Topic]:
    shared = [each for cog in loaded_cogs(ctx) if not isinstance(cog, Mechanic) for each in cog.slash_commands()]
    topics = [Topic(0, "For GMs", FOR_GMS), Topic(0, "For players", FOR_PLAYERS)]
    topics += [Topic(0, each.title, each.primer, each.slash_commands()) for each in mechanics(ctx)]
    topics.append(Topic(0, "Commands for every table", (), shared))
    titles = {fold(topic.label) for topic in topics}
    for cog in loaded_cogs(ctx):
        primer = cog.primer if isinstance(cog, Mechanic) else ()
        for top in dict.fromkeys(map(_top_level, cog.slash_commands())):
            if fold(top) not in titles:
                titles.add(fold(top))
                topics.append(Topic(0, f"/{top}", primer, _commands_under(ctx, top), in_menu=False))
    return [topic._replace(id=number) for number, topic in enumerate(topics)]


def _top_level(action: Action) -> str:
    return action.name.partition(" ")[0]


def _commands_under(ctx: Context, top: str) -> list[Action]:
    return [each for cog in loaded_cogs(ctx) for each in cog.slash_commands() if _top_level(each) == top]


def _command_lines(actions: Iterable[Action]) -> list[str]:
    return [f"`/{each.name}`{_FOR_WHOM.get(each.access, '')} · {escape(each.description)}" for each in actions]


def _front_page(ctx: Context) -> list[str]:
    return sections(
        [
            ("**Running a game?**", ["Start with `/campaign create`, in the channel where you play."]),
            ("**Playing in one?**", ["Start with `/character create`, then see your `/sheet`."]),
            *((mechanic.heading, mechanic.primer[:1]) for mechanic in mechanics(ctx)),
        ]
    )


@command(Access.OPEN)
def help_(
    ctx: Context,
    topic: Annotated[Topic | None, Among("A mechanic or a command", _topics, "I have no help on {}.")] = None,
) -> Card:
    """Find out where to start, and how each mechanic is played."""
    menu = Menu("Read about…", [help_.button(each.label, topic=each.id) for each in _topics(ctx) if each.in_menu])
    if not topic:
        return Card("Bondkeeper", _front_page(ctx), [menu], shareable=True)
    gap = [""] if topic.primer and topic.commands else []
    lines = [*topic.primer, *gap, *_command_lines(topic.commands)]
    return Card(topic.label, lines, [menu], shareable=True, replaces=not ctx.call.shared)


class HelpCog(Cog, name="Help"):
    """Offers this module's actions."""
