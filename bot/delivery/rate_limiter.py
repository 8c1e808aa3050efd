"""Spaces requests out, which discord.py does not."""

import asyncio
import math
import time


class RateLimiter:
    def __init__(self, *, per_second: float, burst: int) -> None:
        self._gap, self._slack = 1 / per_second, burst / per_second
        self._free_at = -math.inf
        self._queue = asyncio.Lock()

    async def turn(self) -> None:
        """Wait for the right to make one request."""
        async with self._queue:
            while (wait := self._free_at - time.monotonic()) > 0:  # noqa: ASYNC110  (A pause can move it.)
                await asyncio.sleep(max(wait, 0.001))
            self.charge()

    def charge(self) -> None:
        """Count a request that did not wait, so that the next one does."""
        self._free_at = max(self._free_at, time.monotonic() - self._slack) + self._gap

    def pause(self, seconds: float) -> None:
        self._free_at = max(self._free_at, time.monotonic() + seconds)
