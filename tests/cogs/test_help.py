import re

from discord import app_commands

from bot.cog import Mechanic


async def every_page(user, topic):
    page = await user("help", topic=topic)
    raw = page.raw
    while "More ▶" in page.labels:
        page = await user.press(page, "More")
        raw += page.raw
    return raw


async def test_help_needs_no_campaign_and_says_where_to_start(server):
    reply = await server.ana("help")
    assert reply.private
    assert "/campaign create" in reply
    assert "/character create" in reply
    assert all(
        mechanic.title in reply.labels
        for mechanic in (cog for cog in server.env.bot.cogs.values() if isinstance(cog, Mechanic))
    )


async def test_the_menu_leads_to_a_mechanic_and_its_commands(table):
    page = await table.ana.press(await table.ana("help"), "Chains")
    assert "Each pair of characters shares one chain" in page
    assert "/chain heat · Deepen the feelings" in page


async def test_the_topics_cover_every_command_and_mention_no_other(server):
    topics = (await server.ana("help")).labels
    raw = "\n".join([await every_page(server.ana, topic) for topic in topics if topic != "Share"])
    commands = {
        each.qualified_name for each in server.env.bot.tree.walk_commands() if isinstance(each, app_commands.Command)
    }
    assert set(re.findall(r"</([a-z -]+):\d+>", raw)) == commands
    assert re.findall(r"`/[a-z -]+`", raw) == []


async def test_a_topic_is_found_by_part_of_its_name_or_by_a_command(server):
    assert "/session prep" in await server.ana("help", topic="gm")
    assert "/npc merge (GM)" in await server.ana("help", topic="npc")
    assert "/contact add" in await server.ana("help", topic="/contact")
    assert "/npc" in await server.ana.suggestions("help", "topic", "np")
    assert "no help on “zzz”" in await server.ana("help", topic="zzz")


async def test_a_shared_page_is_not_turned_by_its_readers(table):
    shared = await table.gm.press(await table.gm("help", topic="players"), "Share")
    assert shared.public
    assert (await table.bo.press(shared, "For GMs")).private
    assert "For players" in table.posts[-1]
