"""Commands that are typed in a DM with the bot."""

import time

import pytest

from tests.support.answers import is_refusal
from tests.support.table import Seen


async def in_dm(user, command, **options):
    result = await user.actor.user.slash(command, **options)
    return Seen([result.response.message], result)


@pytest.fixture
async def table(table):
    await table.ana.does("relationship add", npc="Duke", type="positive")
    await table.ana.press(await table.ana.does("roll-relationships", rolled="6"), "Give all")
    return table


async def test_only_commands_with_a_use_there_are_offered(table):
    offered = {name.split()[0] for name in table.gm.actor.user.available_commands()}
    assert offered == {"forget-me", "help", "roll", "session", "sheet"}


async def test_prep_the_report_and_the_sheet_work(table):
    prep = await in_dm(table.gm, "session prep")
    assert "Duke: Ana 6" in prep
    assert "with Duke" in await in_dm(table.gm, "session report")
    assert "Duke" in await in_dm(table.ana, "sheet")
    assert "Duke" in await table.gm.press(await in_dm(table.gm, "sheet"), "Ana")
    assert "Ticked off 1 die" in await table.gm.submit(await table.gm.press(prep, "Tick off dice"), dice="Duke")


async def test_a_subcommand_with_no_use_there_says_where_to_go(table):
    before = await table.records()
    reply = await in_dm(table.gm, "session start")
    assert is_refusal(reply)
    assert f"Harbour Lights: <#{table.channel.id}>" in reply
    assert await table.records() == before


async def test_with_several_campaigns_it_asks_which_of_those_that_fit(table):
    blue = table.guild.create_text_channel("blue")
    await table.bo.does("campaign create", name="Harbour Lights", where=blue)
    await table.gm.does("character create", name="Gwen", where=blue)
    assert "Duke" in await in_dm(table.gm, "session prep")
    asked = await in_dm(table.gm, "sheet", character="Gwen")
    assert [label.partition(",")[0] for label in asked.labels] == ["Harbour Lights (#blue", "Harbour Lights (#table"]
    assert "No ties yet" in await table.gm.press(asked, "Harbour Lights (#blue")
    assert "No character here" in await table.gm.press(asked, "Harbour Lights (#table")


async def test_a_former_gm_gets_nothing_even_from_an_old_question(table):
    await table.gm.does("campaign add-gm", user=table.bo)
    await table.bo.does("campaign create", name="Blue", where=table.guild.create_text_channel("blue"))
    asked = await in_dm(table.bo, "session prep")
    await table.gm.does("campaign remove-gm", user=table.bo)
    assert "Only a GM" in await table.bo.press(asked, "Harbour Lights")
    assert "Blue: prep" in await in_dm(table.bo, "session prep")


async def test_a_player_a_stranger_and_a_former_player_get_nothing(table):
    assert "no campaign that you run." in await in_dm(table.ana, "session prep")
    assert "no campaign" in await in_dm(table.join("stranger"), "sheet", character="Ana")
    await table.bo.does("character retire")
    assert "no campaign" in await in_dm(table.bo, "sheet", character="Ana")
    assert await table.bo.actor.user.autocomplete("sheet", "character", "") == []


async def test_someone_who_has_left_the_server_gets_nothing(table):
    sheet = await in_dm(table.ana, "sheet")
    table.guild.remove_member(table.ana.actor)
    assert "no campaign" in await in_dm(table.ana, "sheet")
    assert "no longer in" in await table.ana.press(sheet, "Odds")


async def test_an_archived_campaign_is_left_out(table):
    await table.gm("campaign archive")
    assert "no campaign" in await in_dm(table.gm, "session prep")


async def test_finding_a_users_campaigns_reads_nobody_elses(table):
    async def fastest():
        times = []
        for _ in range(20):
            start = time.perf_counter()
            assert len(await table.env.bot.campaigns.listed_for(str(table.ana.id))) == 1
            times.append(time.perf_counter() - start)
        return min(times)

    alone = await fastest()
    numbers = "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 10000)"
    await table.database.write(f"{numbers} INSERT INTO campaign SELECT id, 'other' FROM n")
    for kind in ("Campaign", "Gm", "Player"):
        seats = "SELECT id, ?, json_array('' || id), '{}', NULL FROM campaign WHERE guild = 'other'"
        await table.database.write(f"INSERT INTO record {seats}", kind)
    crowded = await fastest()
    await table.database.write("DELETE FROM campaign WHERE guild = 'other'")
    assert crowded < 5 * alone
