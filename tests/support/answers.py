"""How a test tells a refusal or a fault from any other answer. Only this file knows what they look like."""

import discord

from bot.messages.cards import Colour
from tests.loopback.world import nodes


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
    layout = components_of(reply.messages[0])
    if not layout or "accent_color" not in layout[0] or texts_in(layout)[0].startswith("### "):
        return None
    return layout[0]["accent_color"]


def components_of(message):
    """A message's components as Discord takes them, whether it is simcord's or loopback's."""
    if isinstance(message, discord.Message):
        return [each.to_dict() for each in message.components]
    return message.body.get("components") or []


def texts_in(components):
    """The markdown of a layout, in order."""
    return [node["content"] for node in nodes(components) if "content" in node]
