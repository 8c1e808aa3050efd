"""What users might type that the bot does not expect, and how to tell whether it was shown as typed."""

import re

from tests.guards.scenes import NAMES, NOTE
from tests.loopback.world import nodes
from tests.support.answers import texts_in

# Text between these two is traced through every message.
OPENS, CLOSES = "Zq", "qZ"
_TRACED = re.compile(f"{OPENS}((?:(?!{OPENS}).)*?){CLOSES}")

MARKUP = (
    "__Rat__*King",
    "**b** ~~s~~ ||spoiler|| `code` ```block```",
    "[a](https://x.invalid) [b](https://y.invalid)",
    "@everyone @here <@1> <@&2> <#3>",
    "<t:0:R> </help:1> <:e:1> :smile:",
    "`/help` and `/campaign delete`",
    "\\ \\* \\\\",
    "'); DROP TABLE record; -- \" %",
    "$pc ${npc} $$ {0} {} {name!r} %s %(x)s",
    '" -> x [label=<b>] } \\N &amp;',
    "李明 Frédéric ガイ שלום 👩‍👩‍👧 𝔄",
)
FILLERS = ("*", "\\", "`", "[](", "😀", "\ufdfd", "e\u0301", "W")  # Each is repeated up to an option's limit.
LINE_STARTS = ("# ", "-# ", "> ", ">>> ", "- ", "1. ")
UNTRACED = (
    *(" ", "\u3000\u00a0", "\u200b", "\u2800", "\u200d", "\u0301", "\x00", "a\x00b\x1b[0m\x7f", "a\nb\r\n\tc"),
    *("\u202eabc", "\ufeff", "\U0010ffff", "???", "-", ".", "*", "\\", "47", "None", "null", "[]"),
    *("0", "-1", "−1", "+1", "1.5", "1e9", "1_0", "nan", "٣", "６", "²", "①", "½", "9" * 19, "9" * 300, "-" + "9" * 30),
    *("6 " * 100, "6,,6", "00", "9999999d6", "1d1e1", "1d0", "1/0", "(" * 49 + "1" + ")" * 49, "d²", "1d6rr<7"),
    *("0m", "99999999999d", "25:61", "²h", "٣:٣٠", "13pm", "../../etc/localtime", "#1", "#" + "9" * 30, "#²"),
    *("Ana", "ana ", "Bo", "Osk", "Duty", "Vesper", "Vesper (hidden)", "Harbour Lights", "Guru", "positive"),
)
FILES = (b"", b"\x00\xff" * 99, b"{}", b"[]", b"null", b"[" * 100_000, b"\x1f\x8b\x08 cut short", b'{"format": 1e999}')


def traced(text):
    return f"{OPENS}{text}{CLOSES}"


def traced_in(value):
    return [match[0] for match in _TRACED.finditer(value)] if isinstance(value, str) else []


def longest(filler, limit, tag=""):
    return traced((tag + filler * limit)[: limit - len(traced(""))])


def texts(limit):
    """Every odd text that fits an option. Discord lets no longer one through."""
    found = [*map(traced, MARKUP), *(longest(filler, limit) for filler in FILLERS)]
    found += [start + traced("line") for start in LINE_STARTS]
    return [text for text in found if len(text) <= limit] + [text[:limit] for text in UNTRACED]


def odd_words(kind):
    """A name for everyone and everything in the scenes, and a note."""
    if kind in FILLERS:
        words = {name: longest(kind, 80, f"{name} ") for name in NAMES} | {NOTE: longest(kind, 300)}
        return words | {"nickname": longest(kind, 32)}
    return {name: traced(f"{name} {kind}") for name in (*NAMES, NOTE)} | {"nickname": traced(kind[:28].strip())}


def numbers(low, high):
    return sorted(number for number in {low, low + 1, -1, 0, 1, high - 1, high} if low <= number <= high)


def _as_read(markdown):
    """What is left for a reader: escapes undone, code as it stands, and live markup gone."""
    markup = r"\\([^\w\s]|_)|`([^`\n]+)`|<[@#:/t][^>\s]*>|:\w+:|\]\(|[*_~|`]"
    return re.sub(markup, lambda match: match[1] or match[2] or "", markdown)


def traces(body):
    """The traced texts in a message, as its reader sees them. One that was shortened to fit is left out."""
    markdown = [body.get("content"), *texts_in(body.get("components"))]
    plain = [node.get(key) for node in nodes(body.get("components")) for key in ("label", "placeholder")]
    for text in filter(None, markdown):
        assert not re.search(rf"(?m)^(> )?(#|-#|>>>|-|1\.) {OPENS}line", text), f"text began a block: {text}"
    read = [*map(_as_read, filter(None, markdown)), *filter(None, plain)]
    read = [text.replace("\u2060", "") for text in read]  # A word joiner is not drawn.
    return [match[0] for text in read for match in _TRACED.finditer(text) if "…" not in match[0]]


def check_screens(stage, typed):
    """Traced text is shown only as it was typed, and only the table can be pinged."""
    people = {str(user.id) for user in (stage.gm, stage.ana, stage.bo, stage.friend, *stage.extras)}
    for message in stage.messages:
        for text in traces(message.body):
            assert text in typed, f"{text!r} is not what was typed, in {message.text!r}"
        if mentions := message.body.get("allowed_mentions"):
            assert not {"everyone", "roles", "users"} & {*mentions["parse"]}
            assert {*map(str, mentions.get("users", ()))} <= people
        else:
            assert "<@" not in message.text
