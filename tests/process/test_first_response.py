"""The bare first response and discord.py's own route send the same bytes."""

from tests.loopback.table import seated

CALLBACK = "POST /interactions/"


async def test_both_routes_send_the_same_bytes():
    async with seated() as table:
        discord = table.discord
        await table.does(table.ana, "relationship add", npc="Émile <@1>", type="positive")
        helped = await table.ask(table.ana, "help")
        for send in (
            lambda: table.ask(table.ana, "chain forge", target="Bo"),
            lambda: table.ask(table.ana, "sheet"),
            lambda: table.ask(table.gm, "session end"),
            lambda: table.press(table.ana, helped, "For players"),
            lambda: discord.complete(table.ana, table.channel, "npc show", "npc"),
        ):
            discord.callback_bodies = []
            discord.fail(CALLBACK, 503, times=1)
            await send()
            bare, through_discord_py = discord.callback_bodies
            assert bare == through_discord_py
