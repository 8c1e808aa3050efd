"""Actions as slash commands.

discord.py's tree describes them to Discord. Their options are read by the action itself, under the campaign's lock.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import discord
from discord import AppCommandOptionType as Kind
from discord import app_commands

from bot.commands.action import ACTIONS, Action, Group, Parameter
from bot.interactions import responding
from bot.messages.cards import Call
from bot.messages.pages import Json
from rules.core.refusal import Refusal

if TYPE_CHECKING:
    from bot.client import Bondkeeper

_SUBCOMMAND = Kind.subcommand.value
_SENT_AS_IDS = {kind.value for kind in (Kind.user, Kind.channel, Kind.attachment)}


class _Command(app_commands.Command[Any, ..., None]):
    def __init__(self, action: Action) -> None:
        super().__init__(name=action.name.rpartition(" ")[2], description=action.description, callback=_answer)
        self.action = action

    def to_dict(self, tree: app_commands.CommandTree[Any]) -> Json:
        # Discord wants required options first. Implied ones go last, where they are out of the way.
        ordered = sorted(self.action.parameters.values(), key=lambda each: (not each.required, each.option.implied))
        return super().to_dict(tree) | {"options": [_described(each) for each in ordered]}


def _described(parameter: Parameter) -> Json:
    option = parameter.option
    low, high = ("min_length", "max_length") if option.kind is Kind.string else ("min_value", "max_value")
    described = {
        "type": option.kind.value,
        "name": parameter.name,
        "description": option.description,
        "required": parameter.required,
        "autocomplete": option.suggests or None,
        "choices": [{"name": each, "value": each} for each in option.choices(parameter.wanted)] or None,
        "channel_types": [each.value for each in option.channel_types] or None,
        low: option.low,
        high: option.high,
    }
    return {key: value for key, value in described.items() if value is not None}


def slash_command(declared: Action | Group) -> _Command | app_commands.Group:
    if isinstance(declared, Action):
        return _Command(declared)
    group = app_commands.Group(name=declared.name, description=declared.description)
    for action in declared.actions:
        group.add_command(_Command(action))
    return group


class Tree(app_commands.CommandTree["Bondkeeper"]):
    async def interaction_check(self, interaction: discord.Interaction[Bondkeeper], /) -> bool:
        """Answers every action here, and so spares discord.py converting options that nothing would read."""
        self.client.begin_answer()
        if _invoked(interaction)[0] not in ACTIONS:  # The demo has a plain command of its own.
            return True
        await _answer(interaction)
        return False

    async def on_error(self, interaction: discord.Interaction[Bondkeeper], _: app_commands.AppCommandError, /) -> None:
        """Only a command that Discord still offers, and the bot no longer has, comes here."""
        await _refuse_stale(interaction)


def _invoked(interaction: discord.Interaction[Any]) -> tuple[str, list[Json]]:
    node: Any = interaction.data
    name = node["name"]
    while (options := node.get("options", [])) and options[0]["type"] == _SUBCOMMAND:
        node = options[0]
        name += f" {node['name']}"
    return name, options


async def _answer(interaction: discord.Interaction[Any]) -> None:
    router, (name, options) = interaction.client.router, _invoked(interaction)
    action = ACTIONS[name]
    values = {option["name"]: option["value"] for option in options}
    if not values.keys() <= action.parameters.keys():
        await _refuse_stale(interaction)
    elif interaction.type is discord.InteractionType.autocomplete:
        focused = next(option["name"] for option in options if option.get("focused"))
        labels = await router.suggest(interaction, Call(name, values), focused)
        await responding.suggest(interaction, labels)
    else:
        for each in (option["name"] for option in options if option["type"] in _SENT_AS_IDS):
            values[each] = action.parameters[each].option.carry(interaction.namespace[each])
        await router.command(interaction, Call(name, values))


async def _refuse_stale(interaction: discord.Interaction[Any]) -> None:
    if interaction.type is discord.InteractionType.autocomplete:
        await responding.suggest(interaction, ())
    else:
        stale = Refusal("That command has just changed. Reload Discord and try again.")
        await interaction.client.router.refuse(interaction, stale, "a command")
