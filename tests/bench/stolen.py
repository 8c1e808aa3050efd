"""The time that a virtual machine's host takes from it, in pauses of some milliseconds."""

import time

import psutil


def watch_stolen():
    """Returns a function that gives the share of the cores' time stolen since now: 0 on a machine of one's own."""
    began, before = time.monotonic(), _stolen_seconds()
    return lambda: (_stolen_seconds() - before) / (time.monotonic() - began)


def _stolen_seconds():
    return getattr(psutil.cpu_times(), "steal", 0) / psutil.cpu_count()
