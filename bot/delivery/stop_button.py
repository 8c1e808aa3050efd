"""The button on every DM that stops them."""

from discord import ComponentType
from msgspec import Raw, json
from msgspec.structs import replace

from bot.messages.cards import Card, Colour, Reference
from bot.messages.control_ids import NO_CAMPAIGN, ControlIds
from bot.messages.pages import MAX_ROWS, ROW, Page, pages
from data.outbox import OutboxMessage

STOP_DMS = Reference("dms.stop")
STOP = STOP_DMS.button("Stop DMs")


def with_stop_button(message: OutboxMessage) -> OutboxMessage | None:
    """The message with the button after its own controls, or None if they leave no room."""
    page, [stop] = json.decode(message.page, type=Page), _page().rows
    if stop in page.rows:
        return message
    if len(page.rows) < MAX_ROWS:
        page.rows.append(stop)
    elif len(last := page.rows[-1]["components"]) < ROW and last[0]["type"] == ComponentType.button.value:
        last.extend(stop["components"])
    else:
        return None
    return replace(message, page=Raw(json.encode(page)))


def stop_button_message(message: OutboxMessage) -> OutboxMessage:
    """A message that carries the button for a message with no room."""
    return OutboxMessage(message.recipient, f"{message.key} postscript", Raw(json.encode(_page())), message.for_gms)


def _page() -> Page:
    card = Card(lines=["You can stop my DMs at any time."], controls=[STOP], colour=Colour.QUIET)
    return pages(card, ControlIds(NO_CAMPAIGN), {})[0]
