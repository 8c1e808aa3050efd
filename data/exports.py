"""The export file, written and read. docs/export.md describes it."""

import codecs
import gzip
import zlib
from collections.abc import AsyncIterator, Iterable, Sequence
from io import BytesIO
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct, json

from data import slices
from data.codec import any_record
from data.database import Database
from rules.core.journal import Entry
from rules.core.names import tidy
from rules.core.records import Record
from rules.core.refusal import Refusal

FORMAT = "bondkeeper campaign"
VERSION = 1

MB = 1_000_000
MAX_BYTES = 100 * MB
MAX_ITEM_BYTES = 2 * MB
MAX_RECORDS = 50_000
MAX_ENTRIES = 200_000

TOO_LARGE = f"That file is too large. I import up to {MAX_BYTES // MB} MB, measured after unpacking."
_NOT_AN_EXPORT = "That file is not a Bondkeeper export. I need the .json or .json.gz file from `/campaign export`."
_CUT_SHORT = "That file is cut short. Download the export again, and attach the whole of it."
_TOO_DEEP = "That file is nested too deeply to be a Bondkeeper export."
_GZIP = b"\x1f\x8b"
_BYTES_A_TURN = 100_000  # A few milliseconds of the event loop's time.
_MAX_CAUSE = 200
_PLAIN = bytes(range(0x20, 0x7F)).replace(b"\\", b"")


class _Envelope(Struct):
    format: str
    version: Annotated[int, Meta(ge=1)]
    records: Raw = Raw(b"null")
    journal: Raw = Raw(b"null")


class _RecordStub(Struct, gc=False):
    record: str


class _EntryStub(Struct, gc=False):
    number: int


class Export(Struct):
    """A file of the right format and size, whose records and entries are still to be read."""

    records: list[Raw]
    journal: list[Raw]


async def written(database: Database, campaign: int, records: Iterable[Record], last_entry: int) -> list[bytes]:
    """An export in pieces, with a record or an entry on each line."""
    head = f'{{"format":"{FORMAT}","version":{VERSION},\n"records":[\n'.encode()
    pieces = [head, b",\n".join(map(json.encode, records)), b'\n],\n"journal":[']
    separator = b"\n"
    async for lines in slices.bodies(database, campaign, 0, last_entry):
        pieces.append(separator + lines.replace(b"\n", b",\n"))
        separator = b",\n"
    return [*pieces, b"\n]}\n"]


def opened(content: bytes) -> Export:
    """Slow on a large file, so run it on a thread."""
    content = _unpacked(content).removeprefix(codecs.BOM_UTF8)
    try:
        envelope = json.decode(content, type=_Envelope, strict=False)
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(_why_unreadable(content, error)) from None
    if envelope.format != FORMAT:
        raise Refusal(_NOT_AN_EXPORT)
    if envelope.version > VERSION:
        raise Refusal("That export is from a newer version of Bondkeeper. Ask whoever hosts me to upgrade.")
    return Export(
        _split(envelope.records, list[_RecordStub], MAX_RECORDS, "records"),
        _split(envelope.journal, list[_EntryStub], MAX_ENTRIES, "journal entries"),
    )


def read_records(export: Export) -> AsyncIterator[list[Record]]:
    return _read(export.records, any_record(), "record", always_tidy=True)


def read_journal(export: Export) -> AsyncIterator[list[Entry[Record]]]:
    return _read(export.journal, Entry[any_record()], "journal entry", always_tidy=False)  # type: ignore[misc]


def unsound(where: str, cause: object) -> Refusal:
    return Refusal(f"I can't import that file. In {where}: {tidy(str(cause).replace('`', ''))[:_MAX_CAUSE]}.")


def _unpacked(content: bytes) -> bytes:
    if content.startswith(_GZIP):
        try:
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(MAX_BYTES + 1)
        except EOFError:
            raise Refusal(_CUT_SHORT) from None
        except (gzip.BadGzipFile, zlib.error):
            raise Refusal("That file is damaged and will not unpack. Download the export again.") from None
    if len(content) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    return content


def _why_unreadable(content: bytes, error: Exception) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or isinstance(error, UnicodeDecodeError):
        return "That file is not UTF-8 text. Save it as UTF-8 and try again."
    if not content.strip():
        return "That file is empty."
    if isinstance(error, msgspec.ValidationError) or not (content.lstrip()[:1] == b"{" or FORMAT.encode() in content):
        return _NOT_AN_EXPORT
    return _CUT_SHORT if "truncated" in str(error) else f"That file is not valid JSON. {error}."


def _split(listing: Raw, stubs: type[list[Any]], limit: int, plural: str) -> list[Raw]:
    """Counting stubs first stops a file of millions of tiny values at the first of them."""
    try:
        count = len(json.decode(listing, type=stubs, strict=False))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise unsound(f"its {plural}", error) from None
    if count > limit:
        raise Refusal(f"That export has {count:,} {plural}, and I import up to {limit:,}.")
    return json.decode(listing, type=list[Raw])


async def _read(items: Sequence[Raw], kind: Any, noun: str, *, always_tidy: bool) -> AsyncIterator[list[Any]]:
    decoder = json.Decoder(kind, strict=False)  # Some tools write 3 as 3.0 or "3".
    batch = []
    size = 0
    for place, item in enumerate(items, 1):
        if len(item) > MAX_ITEM_BYTES:
            raise unsound(f"{noun} {place}", f"it is larger than {MAX_ITEM_BYTES // MB} MB")
        try:
            value = decoder.decode(item)
            # An editor's indents and escapes look untidy, but do not survive encoding.
            if always_tidy or (_may_be_untidy(bytes(item)) and _may_be_untidy(json.encode(value))):
                value = decoder.decode(json.encode(_tidied(json.decode(json.encode(value)))))
        except UnicodeDecodeError as error:
            raise Refusal(_why_unreadable(b"", error)) from None
        except msgspec.DecodeError as error:
            raise unsound(f"{noun} {place}", error) from None
        batch.append(value)
        size += len(item)
        if size >= _BYTES_A_TURN:
            yield batch
            batch, size = [], 0
            await slices.give_way()
    yield batch


def _may_be_untidy(text: bytes) -> bool:
    """Tidying every entry would take longer than all the rest of an import."""
    unusual = text.translate(None, _PLAIN).decode()
    return "\\" in unusual or not unusual.isprintable()


def _tidied(value: Any) -> Any:
    """Text from a file is stored as typed text is: on one line, with no control characters."""
    if isinstance(value, dict):
        return {key: _tidied(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_tidied(each) for each in value]
    return tidy(value) if isinstance(value, str) else value
