import discord
import pytest

from rules.table.campaign import MAX_GMS, Gm
from tests.support.keeping import rows


@pytest.fixture
def manager(table):
    return table.join("mo", roles=[table.guild.create_role("admin", permissions=discord.Permissions(1 << 5))])


async def chosen(user, **options):
    office = user.table.guild.create_text_channel("office")
    return await user.press(await user("campaign list", where=office, **options), "1.")


async def test_a_manager_sees_every_campaign_and_nothing_inside_one(table, manager):
    await table.gm("npc add", name="Ghost King", hidden=True)
    await table.gm.does("campaign archive")
    await table.bo.does("campaign create", name="Blue")
    listing = await manager.views("campaign list")
    assert f"Blue · <#{table.channel.id}> · 1 GM · started by <@{table.bo.id}>" in listing
    assert "Harbour Lights · archived" in listing
    card = await manager.press(listing, "2. Harbour")
    assert (card.private, card.labels) == (True, ["Make me a GM", "Delete it"])
    assert "Ghost" not in card


async def test_other_members_see_only_their_own(table):
    assert "Harbour Lights" in await table.gm("campaign list")
    assert "You run no campaign" in await table.ana("campaign list")


async def test_a_long_list_has_pages(table, manager, monkeypatch):
    monkeypatch.setattr("cogs.campaign.list.PER_PAGE", 1)
    await table.bo.does("campaign create", name="Blue", where=table.guild.create_text_channel("blue"))
    first = await manager("campaign list")
    assert first.labels == ["1. Blue", "More ▶"]
    assert (await manager.press(first, "More")).labels == ["2. Harbour Lights", "◀ Back"]


async def test_a_manager_gives_an_archived_campaign_a_gm_who_restores_it(table, manager):
    await table.gm.does("campaign archive")
    await manager.press(await chosen(manager, new_gm=table.ana), "Make ana a GM")
    assert "mo made ana a GM" in table.posts[-1]
    await table.ana.press(await table.ana("sheet"), "Restore Harbour Lights")
    await table.ana.does("session end")
    await manager.refused("session report")


async def test_full_seats_do_not_keep_a_manager_out(table, manager):
    for number in range(1, MAX_GMS):
        await table.gm.does("campaign add-gm", user=table.join(f"friend{number}"))
    assert "/campaign list" in await manager.refused("campaign add-gm", user=table.ana)
    question = await manager.press(await chosen(manager, new_gm=table.ana), "Make ana")
    await manager.press(question, "gm")
    assert "mo took gm off the GMs" in table.posts[-1]
    gms = [gm.name for gm in (await table.ledger()).all(Gm)]
    assert (len(gms), "ana" in gms, "gm" in gms) == (MAX_GMS, True, False)


async def test_a_manager_deletes_a_campaign_after_a_question_and_its_table_is_told(table, manager):
    card = await chosen(manager)
    question = await manager.press(card, "Delete it")
    assert "cannot be undone" in question
    assert (await rows(table))["campaign"] == 1
    await manager.press(question, "Delete Harbour Lights")
    assert "mo deleted Harbour Lights" in table.posts[-1]
    assert "no longer exists" in await manager.press(card, "Make me")
    left = await rows(table)
    assert (left["campaign"], left["record"], left["journal"]) == (0, 0, 0)


async def test_the_buttons_stop_working_for_a_gm_who_has_stepped_down(table):
    card = await chosen(table.gm, new_gm=table.cy)
    question = await table.gm.press(card, "Delete it")
    await table.gm.does("campaign add-gm", user=table.bo)
    await table.bo.does("campaign remove-gm", user=table.gm)
    assert "Only one of that campaign's GMs" in await table.gm.press(card, "Make cy")
    assert "Only one of that campaign's GMs" in await table.gm.press(question, "Delete")
