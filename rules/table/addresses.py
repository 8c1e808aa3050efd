"""Web addresses that users give: an NPC's link and portrait. They are stored and shown, and never fetched."""

import re
from typing import Annotated
from urllib.parse import quote, urlsplit

from msgspec import Meta

from rules.core.refusal import Refusal

MAX_ADDRESS = 500

# An address holds nothing that could end a markdown link, or start a mention. Other characters are percent-encoded.
_PUNCTUATION = "-._~:/?#&=%+,;!$"
_HOST = r"(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{0,61}[a-z0-9](?::[1-9][0-9]{0,3}|:[1-5][0-9]{4})?"
_AFTER_SCHEME = rf"://{_HOST}(?:[/?#][{_PUNCTUATION}A-Za-z0-9@]*)?"

Link = Annotated[str, Meta(max_length=MAX_ADDRESS, pattern=rf"^(?:https?{_AFTER_SCHEME})?\Z")]
Portrait = Annotated[str, Meta(max_length=MAX_ADDRESS, pattern=rf"^(?:https{_AFTER_SCHEME})?\Z")]


def link_from(typed: str) -> str:
    """A link as it is stored, or "" for none."""
    return _address(typed, "link", "https?", "a web address, such as https://example.com/wiki/Ilse")


def portrait_from(typed: str) -> str:
    """A portrait's address as it is stored, or "" for none."""
    return _address(typed, "portrait", "https", "a picture's https address, such as https://example.com/ilse.png")


def _address(typed: str, what: str, schemes: str, wanted: str) -> str:
    text = typed.strip().removeprefix("<").removesuffix(">")  # Discord's users wrap a link to stop its preview.
    if not text:
        return ""
    refusal = Refusal(f"The {what} must be {wanted}.")
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        parts = parts._replace(netloc=parts.netloc.lower().encode("idna").decode())
    except ValueError:
        raise refusal from None
    address = quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", parts.geturl()), safe=_PUNCTUATION + "@")
    if len(address) > MAX_ADDRESS:
        raise Refusal(f"The {what} is {len(address)} characters long, and the most is {MAX_ADDRESS}.")
    if not re.fullmatch(schemes + _AFTER_SCHEME, address):
        raise refusal
    return address
