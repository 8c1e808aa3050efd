"""Who is in a generated campaign, and the words that they type. All of it follows from a seed."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from tests.loopback import User

SYLLABLES = ("an", "bel", "cor", "da", "é", "fen", "gul", "hal", "is", "jo", "ka", "lor", "mi", "nø", "sul", "ra", "ty")
# A GM who types a new name close to a hidden one is asked about it, so these are never close.
HIDDEN_SYLLABLES = ("qu", "vex", "wy", "zup", "xu", "pw", "zz", "vu")
DEEDS = ("saved", "betrayed", "followed", "owes", "lied to", "sheltered", "robbed", "forgave")
PLACES = ("the drowned bell", "the night market", "the lighthouse", "the salt road", "the Gull", "the customs house")


class Size(NamedTuple):
    name: str
    pcs: int  # Besides Ana and Bo, who have no ties until a row of the access table makes some.
    npcs: int
    sessions: int
    entries: int

    def times(self, factor):
        return Size(self.name, *(factor * count for count in self[1:]))


SMALL = Size("small", 5, 15, 5, 500)
LARGE = Size("large", 40, 300, 200, 50_000)


@dataclass
class Pc:
    name: str
    user: User
    relationships: list[str]
    contacts: list[str]
    bonds: list[str]


class Cast:
    def __init__(self, discord, size, seed):
        self.chance = Random(seed)
        self._names = set()
        self._phrases = 0
        self.hidden = [self.name(HIDDEN_SYLLABLES) for _ in range(size.npcs // 10)]
        self.npcs = [self.name() for _ in range(size.npcs - len(self.hidden))]
        self.pcs = []
        for number in range(size.pcs):
            known = self.chance.sample(self.npcs, 8)
            user = discord.user(f"player {number}")
            self.pcs.append(Pc(self.name(), user, known[:3], known[3:6], known[6:]))

    def after(self, pc, places=1):
        return self.pcs[(self.pcs.index(pc) + places) % len(self.pcs)]

    def name(self, syllables=SYLLABLES):
        """One that nobody has had."""
        while True:
            name = " ".join("".join(self.chance.sample(syllables, 3)).capitalize() for _ in range(2))
            if name not in self._names:
                self._names.add(name)
                return name

    def phrase(self):
        """Never the same twice, since to repeat a note is refused as no change."""
        self._phrases += 1
        deed, whom, place = map(self.chance.choice, (DEEDS, self.npcs, PLACES))
        return f"{deed} {whom} at {place}, on day {self._phrases}"
