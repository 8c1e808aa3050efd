"""Fits a card to Discord's limits, as one page or several. Nothing is cut from its lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, TypeVar

from discord import ComponentType
from msgspec import Struct

from bot.messages.cards import Button, Card, Control, Menu
from bot.messages.control_ids import ControlIds
from bot.messages.text import COMMAND, escape, shorten

MAX_TEXT = 4000
MAX_TITLE = 128  # Half of Discord's limit, because escaping can double it.
MAX_FOOTER = 1000
MAX_LABEL = 80
MAX_PINGS = 80  # As many as fit in a message's 2000 characters.
MAX_ROWS = 5
ROW = 5
MENU = 25

Json = dict[str, Any]
T = TypeVar("T")

_ROW, _BUTTON, _SELECT = (
    kind.value for kind in (ComponentType.action_row, ComponentType.button, ComponentType.string_select)
)


class Page(Struct, omit_defaults=True):
    """One message, as Discord takes it."""

    embed: Json
    rows: list[Json] = []
    pings: Sequence[str] = ()

    @property
    def mentions(self) -> str:
        """The text above the embed, since a mention inside one notifies nobody."""
        return " ".join(f"<@{user}>" for user in self.pings)


def chunks(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def texts(lines: Sequence[str], command_ids: Mapping[str, str], most_lines: int | None = None) -> list[str]:
    """The text of each page, with commands made clickable."""

    def link(match: re.Match[str]) -> str:
        command_id = command_ids.get(match[1])
        return f"</{match[1]}:{command_id}>" if command_id else match[0]

    lines = [COMMAND.sub(link, line) if "`/" in line else line for line in lines]
    # A blank line closes a quote, and sets it apart from what follows.
    lines = [f"{line}\n" if line.startswith("> ") or "\n> " in line else line for line in lines]
    if len(whole := "\n".join(lines)) <= MAX_TEXT and len(lines) <= (most_lines or len(lines)):
        return [whole.rstrip()]
    found: list[list[str]] = [[]]
    room = MAX_TEXT
    for line in _short_enough(lines):
        if len(line) > room or len(found[-1]) == most_lines:
            found.append([])
            room = MAX_TEXT
        found[-1].append(line)
        room -= len(line) + 1
    return [text for page in found if (text := "\n".join(page).strip())]


def _short_enough(lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        while len(line) > MAX_TEXT:
            cut = max(line.rfind(" ", 0, MAX_TEXT), MAX_TEXT // 2)
            yield line[:cut]
            line = line[cut:]
        yield line


def pages(card: Card, ids: ControlIds, command_ids: Mapping[str, str]) -> list[Page]:
    """A whole card as messages. The first carries the controls."""
    parts = zip_longest(texts(card.lines, command_ids), chunks(card.pings, MAX_PINGS))
    return [
        page(card, text or "", card.controls if number == 0 else (), ids, pings or ())
        for number, (text, pings) in enumerate(parts)
    ]


def page(card: Card, text: str, controls: Sequence[Control], ids: ControlIds, pings: Sequence[str] = ()) -> Page:
    embed: Json = {"color": card.colour.value}
    if card.title:
        embed["title"] = escape(shorten(card.title, MAX_TITLE))
    if text:
        embed["description"] = text
    if card.footer:
        embed["footer"] = {"text": shorten(card.footer, MAX_FOOTER)}
    if card.file and card.file.alt_text:
        embed["image"] = {"url": f"attachment://{card.file.name}"}
    return Page(embed, _rows(controls, ids) if controls else [], pings)


def _rows(controls: Sequence[Control], ids: ControlIds) -> list[Json]:
    # Discord refuses a message in which two controls share an id.
    buttons = _by_id([control for control in controls if isinstance(control, Button)], ids)
    menus = [
        (menu.placeholder, options)
        for menu in controls
        if isinstance(menu, Menu)
        for options in chunks(_by_id(menu.buttons, ids), MENU)
    ]
    rows: list[Sequence[Json]] = [
        [
            {
                "type": _SELECT,
                "custom_id": f"{ids.prefix}menu {number}",
                "placeholder": placeholder,
                "options": [{"label": shorten(button.label, MAX_LABEL), "value": key} for key, button in options],
            }
        ]
        for number, (placeholder, options) in enumerate(menus)
    ]
    rows += chunks(
        [
            {"type": _BUTTON, "style": button.style.value, "label": shorten(button.label, MAX_LABEL), "custom_id": key}
            for key, button in buttons
        ],
        ROW,
    )
    if len(rows) > MAX_ROWS:
        raise ValueError("a card has more controls than one message holds")
    return [{"type": _ROW, "components": row} for row in rows]


def _by_id(buttons: Sequence[Button], ids: ControlIds) -> list[tuple[str, Button]]:
    return list({ids.of(button.call): button for button in buttons}.items())
