"""When two spellings are the same name, and which names a few typed letters could mean."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

NEAR = 75  # Out of 100: one slip in a name of four letters.

# Controls and direction overrides could hide or reorder the text around a name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
# Accents and optional vowel points. Other marks, as in ガ or й, make a different letter.
_ACCENTS = re.compile(
    "(?<![\u0400-\u04ff])[\u0300-\u036f]+|(?<=е)\u0308|\u0301|[\u0591-\u05c7\u064b-\u0652\ufe00-\ufe0f]"
)
_APOSTROPHES = str.maketrans("", "", "`´ʼʻ")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def tidy(text: str) -> str:
    """Text as it is stored: one line, singly spaced."""
    line = " ".join(text.split())
    if not line.isprintable():
        line = " ".join(_UNPRINTABLE.sub("", line).split())
    return line.replace("`/", "`\u2060/")  # Unseen, it stops a refusal taking `/help` in a name for a command.


@lru_cache(maxsize=1 << 15)
def fold(name: str) -> str:
    """A name without its case, accents, punctuation and spacing."""
    letters = unicodedata.normalize("NFKD", name.translate(_APOSTROPHES)).casefold().translate(_LETTERS)
    letters = unicodedata.normalize("NFC", _ACCENTS.sub("", letters))
    kept = "".join(c for c in letters if unicodedata.category(c)[0] not in "PZ" and unicodedata.category(c) != "Cf")
    return kept or "".join(name.split())  # "???" is still a name.


def whole_matches(typed: str, names: Sequence[str]) -> list[int]:
    wanted = fold(typed)
    return [index for index, name in enumerate(map(fold, names)) if name == wanted]


def part_matches(typed: str, names: Sequence[str]) -> list[int]:
    """Where `typed` is part of a name, those that start with it first."""
    wanted = fold(typed)
    found = [(name.find(wanted) > 0, index) for index, name in enumerate(map(fold, names)) if wanted in name]
    return [index for _, index in sorted(found)]


def near_matches(typed: str, names: Sequence[str], limit: int = 5) -> list[int]:
    """The names that `typed` could be a slip for, closest first."""
    found = process.extract(fold(typed), list(map(fold, names)), scorer=fuzz.WRatio, score_cutoff=NEAR, limit=limit)
    return [index for _, _, index in found]
