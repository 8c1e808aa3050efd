"""Collects reference cycles between answers. discord.py leaves some behind each button press.

Left to itself, Python collects in the middle of whichever action allocates most, and doubles its time.
"""

import gc

_WORTH_COLLECTING = 2000  # Objects.
_FULL_EVERY = 1000


def take_over() -> None:
    """Call once loaded. Python then steps in only if the bot is too busy ever to be between answers."""
    gc.collect()
    gc.freeze()  # Modules and commands last as long as the process.
    gc.set_threshold(5 * _WORTH_COLLECTING)


def has_piled_up() -> bool:
    return gc.get_count()[0] >= _WORTH_COLLECTING


def collect(_: object) -> None:
    """Only the young, mostly. What was in use at one collection waits for a full one."""
    gc.collect(2 if gc.get_count()[2] >= _FULL_EVERY else 1)
