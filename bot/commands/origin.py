"""Who sent an interaction, and from where."""

import discord
from msgspec import Struct

from rules.core.fields import MAX_NAME, Person
from rules.core.names import tidy


class Origin(Struct, frozen=True):
    interaction: discord.Interaction
    user: Person
    guild: str | None
    places: list[str]  # The channel or thread, then each thing that holds it.

    @property
    def channel(self) -> str:
        return self.places[0]

    @property
    def manages_server(self) -> bool:
        return self.interaction.permissions.manage_guild


def person(user: discord.User | discord.Member) -> Person:
    return Person(str(user.id), tidy(user.display_name)[:MAX_NAME] or user.name)


def origin_of(interaction: discord.Interaction) -> Origin:
    channel: object = interaction.channel
    places = [interaction.channel_id]
    if isinstance(channel, discord.Thread):
        places.append(channel.parent_id)
        channel = channel.parent
    places.append(getattr(channel, "category_id", None))
    guild = str(interaction.guild_id) if interaction.guild_id else None
    return Origin(interaction, person(interaction.user), guild, [str(place) for place in places if place])
