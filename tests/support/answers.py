"""How a test tells a refusal or a fault from any other answer. Only this file knows what they look like."""

import discord

from bot.messages.cards import Colour


def is_refusal(reply):
    """Whether the bot said no, or asked a question before it would act. `reply` is simcord's or loopback's."""
    return _notice_colour(reply) == Colour.QUIET


def is_fault(reply):
    """Whether the bot said that something went wrong on its side."""
    return _notice_colour(reply) == Colour.BAD


def is_failure(reply):
    return is_refusal(reply) or is_fault(reply)


def _notice_colour(reply):
    """The colour of an answer that is private and has no title, or None for any other answer."""
    if reply.public or not reply.messages:
        return None
    first = reply.messages[0]
    embeds = (
        [each.to_dict() for each in first.embeds] if isinstance(first, discord.Message) else first.body.get("embeds")
    )
    return embeds[0].get("color") if embeds and "title" not in embeds[0] else None
