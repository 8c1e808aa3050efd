"""Dice that a test can load."""

from collections import deque
from random import Random


class LoadedDice(Random):
    """Seeded, unless a test has said what the next faces are."""

    def __init__(self):
        super().__init__(7)
        self.next = deque()

    def randint(self, low, high):
        return self.next.popleft() if self.next else super().randint(low, high)
