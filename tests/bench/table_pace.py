"""Times answers as a table feels them: one now and then, with Discord a modelled network away."""

import argparse
import asyncio
import statistics
import tempfile
from pathlib import Path

from tests.bench.compare import HERE, stock_python
from tests.bench.figures import against, heading, print_table
from tests.host.network import Network
from tests.loopback import Discord
from tests.loopback.table import BONDKEEPER, Table

KINDS = ("command", "button", "opening a form", "sending a form", "autocomplete")


class Baseline(Table):
    """Each kind's method gets ready for it, and returns the interaction to time, which is not yet sent."""

    async def seat(self):
        pass

    async def command(self):
        return self.does(self.ana, "heat", target="Bo")

    async def button(self):
        return self.press(self.ana, await self.does(self.ana, "heat", target="Bo"), "Press")

    async def opening_a_form(self):
        return self.ask(self.ana, "form")

    async def sending_a_form(self):
        return self.discord.submit(self.ana, await self.ask(self.ana, "form"), words="Words")

    async def autocomplete(self):
        return self.discord.complete(self.ana, self.channel, "heat", "target", target="b")


class Product(Table):
    """The same kinds. The command, the button and the form each commit a change before they answer."""

    async def seat(self):
        await super().seat()
        await self.does(self.ana, "chain forge", target="Bo", heat=1)

    async def command(self):
        await self.does(self.ana, "chain cool", target="Bo")
        return self.does(self.ana, "chain heat", target="Bo")

    async def button(self):
        return self.press(self.ana, await self.does(self.ana, "chain cool", target="Bo"), "Heat")

    async def opening_a_form(self):
        [card] = (await self.ask(self.ana, "meter show")).messages
        return self.discord.press(self.ana, card, card.controls[0])

    async def sending_a_form(self):
        await self.ask(self.ana, "meter set", meter="Violence", hardened=1)
        return self.discord.submit(self.ana, await (await self.opening_a_form()), Violence="2")

    async def autocomplete(self):
        return self.discord.complete(self.ana, self.channel, "chain heat", "target", target="b")


async def measure(argv, table_type, kind, round_trip, gaps):
    """The median wait in ms. Each kind has a bot to itself, so that no other traffic keeps its connection warm."""
    async with Discord(argv, strict=False) as discord, Network(discord, round_trip=round_trip):
        table = table_type(discord)
        await discord.start()
        await table.seat()
        waits = []
        for gap in gaps:
            interaction = await getattr(table, kind.replace(" ", "_"))()
            await asyncio.sleep(gap)
            reply = await interaction
            assert reply.public or reply.modal or reply.choices, reply.text
            waits.append(reply.seconds * 1e3)
        assert not discord.violations, discord.violations
        return statistics.median(waits)


async def table_pace(stock, round_trip_ms, gaps):
    bots = {Baseline: [str(stock), str(HERE / "table_pace_bot.py")], Product: [BONDKEEPER]}
    runs = {}
    async with asyncio.TaskGroup() as group:
        for kind in KINDS:
            for table_type, argv in bots.items():
                runs[kind, table_type] = group.create_task(measure(argv, table_type, kind, round_trip_ms / 1e3, gaps))
                await asyncio.sleep(1)  # Or they would compete for the processor as they start.
    waits = {kind: [runs[kind, table_type].result() for table_type in bots] for kind in KINDS}
    heading(f"Table pace: a modelled round trip of {round_trip_ms:g} ms, and the median of {len(gaps)} waits")
    print_table(("ms", "baseline", "product"), *((kind, *pair) for kind, pair in waits.items()))
    for kind, (baseline, product) in waits.items():
        against(f"{kind} ÷ baseline", product / baseline, at_most=0.4)
        against(f"{kind} ÷ one round trip", product / round_trip_ms, at_most=1.2)


def main():
    parser = argparse.ArgumentParser("python -m tests.bench.table_pace", description=__doc__)
    parser.add_argument("--stock-python", type=Path, help="has only discord.py and aiosqlite (else it is made)")
    parser.add_argument("--round-trip-ms", type=float, default=40)
    parser.add_argument("--gaps", type=float, nargs="+", default=[20, 45, 20], help="quiet seconds before each answer")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        stock = given.stock_python or stock_python(Path(folder))
        asyncio.run(table_pace(stock.absolute(), given.round_trip_ms, given.gaps))


if __name__ == "__main__":
    main()
