"""Hands pages and forms to discord.py."""

from io import BytesIO
from typing import Any

import aiohttp
import discord
from discord import ui

from bot.messages.cards import File, Form
from bot.messages.control_ids import ControlIds
from bot.messages.pages import Json, Page
from bot.messages.text import shorten

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)
MAX_FORM_LABEL = 45
MAX_HINT = 100
NetworkError = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)


class _Embed(discord.Embed):
    def __init__(self, payload: Json) -> None:
        self.payload = payload

    def to_dict(self) -> Any:
        return self.payload


class _Rows:
    """Rows that are already built, with as much of a `ui.View` as discord.py needs to send them.

    It is finished from the start, so discord.py stores nothing: presses come back by their ids.
    """

    __discord_ui_view__ = True
    timeout = None

    def __init__(self, rows: list[Json]) -> None:
        self._rows = rows

    def to_components(self) -> list[Json]:
        return self._rows

    def has_components_v2(self) -> bool:
        return False

    def is_finished(self) -> bool:
        return True

    def is_dispatchable(self) -> bool:
        return False


def cause_of(error: BaseException) -> str:
    """A network error for the log. Its message is left out, since it may quote a user or a token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__


def sending(page: Page, file: File | None = None) -> Json:
    """Keyword arguments for any of discord.py's ways to send."""
    arguments: Json = {"content": page.mentions or None, "embed": _Embed(page.embed)}
    if page.rows:
        arguments["view"] = _Rows(page.rows)
    if page.pings:
        arguments["allowed_mentions"] = discord.AllowedMentions(users=[discord.Object(user) for user in page.pings])
    if file:
        arguments["file"] = discord.File(BytesIO(file.content), file.name, description=file.alt_text or None)
    return arguments


def editing(page: Page, file: File | None = None) -> Json:
    """Keyword arguments for any of discord.py's ways to edit."""
    arguments = {"view": None} | sending(page, file)
    if file:
        arguments["attachments"] = [arguments.pop("file")]
    return arguments


def modal(form: Form, ids: ControlIds) -> ui.Modal:
    shown = ui.Modal(title=shorten(form.title, MAX_FORM_LABEL), custom_id=ids.of(form.call))
    for field in form.fields:
        control: ui.Select[ui.Modal] | ui.TextInput[ui.Modal]
        if field.choices:
            options = [discord.SelectOption(label=each, default=each == field.value) for each in field.choices]
            control = ui.Select(custom_id=field.name, options=options)
        else:
            control = ui.TextInput(
                custom_id=field.name, default=field.value or None, required=field.required, max_length=field.limit
            )
        label, hint = shorten(field.label, MAX_FORM_LABEL), shorten(field.hint, MAX_HINT)
        shown.add_item(ui.Label(text=label, description=hint or None, component=control))
    shown.stop()
    return shown


def form_values(data: Any) -> dict[str, str]:
    fields = (label["component"] for label in data["components"])
    return {field["custom_id"]: field.get("value") or "".join(field.get("values", ())) for field in fields}
