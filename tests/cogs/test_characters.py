from cogs.bonds import Bonds


async def test_a_player_switches_between_their_characters(table):
    await table.ana.does("character create", name="Anvil")
    assert "Anvil ⛓️ Bo" in await table.ana.does("chain forge", target="Bo")
    await table.ana.does("character switch", name="ana")
    assert "Ana ⛓️ Bo" in await table.ana.does("chain forge", target="Bo")
    assert "no character called" in await table.ana.refused("character switch", name="Cyrus")
    assert await table.ana.suggestions("chain heat", "character") == ["Ana", "Anvil"]


async def test_a_gm_acts_as_anyone_and_is_named(table):
    assert "By gm (GM) for Ana" in await table.gm.does("chain forge", target="Bo", character="Ana")
    asked = await table.gm.refused("chain heat", target="Bo")
    assert "Cyrus ⛓️ Bo" in await table.gm.press(asked, "Cyrus")


async def test_only_a_gm_makes_a_character_for_someone_else(table):
    dee = table.join("dee")
    await table.ana.refused("character create", name="Dee", player=dee)
    await table.gm.does("character create", name="Dee", player=dee)
    assert "Dee ⛓️" in await dee.does("chain forge", target="Bo")


async def test_a_stranger_is_offered_a_character(table):
    dee = table.join("dee")
    assert (await dee.refused("chain list")).labels == ["Create my character"]
    assert await dee.suggestions("chain heat", "target") == []


async def test_a_name_is_taken_however_it_is_spelt(table):
    await table.ana.does("contact add", npc="D'Arcy")
    assert "already a character" in await table.bo.refused("character create", name=" ÁNA ")
    assert "already an NPC" in await table.bo.refused("character rename", name="d’arcy")
    assert "player character" in await table.bo.refused("contact add", npc="ana")


async def test_every_tie_follows_a_rename(table):
    await table.ana.does("chain forge", target="Bo")
    await table.ana.does("relationship add", npc="Duke", type="positive")
    await table.ana.press(await table.ana.does("roll-relationships", rolled="6"), "Withhold")
    await table.ana.does("character rename", name="Anastasia")
    await table.next_session()
    assert "Anastasia" in await table.bo("chain list")
    assert "Anastasia calls for aid" in await table.ana.does("reserve spend")


async def test_a_transferred_character_answers_to_the_new_player(table):
    await table.ana.does("character transfer", player=table.bo)
    await table.bo.does("chain forge", target="Cyrus", character="Ana")
    assert "no character" in await table.ana.refused("chain forge", target="Bo")


async def test_a_retired_character_keeps_ties_and_can_return(table):
    await table.bo.does("chain forge", target="Ana")
    await table.ana.does("character retire")
    assert "Ana · slack" in await table.bo("chain list")
    assert "Ana · ana · retired" in await table.bo("character list")
    await table.ana.press(await table.ana.refused("character create", name="ana"), "Bring them back")
    await table.ana.does("chain heat", target="Bo")


async def test_creation_ends_for_each_mechanic_apart(table):
    await table.ana.does("relationship add", npc="Duke", type="positive")
    await table.next_session()
    await table.ana.does("contact add", npc="Mara", role="friend")
    await table.ana.refused("contact add", npc="Lio", role="friend")
    await table.ana.does("relationship add", npc="Lio", type="positive")


async def test_ready_ends_creation_and_only_a_gm_reopens_it(table):
    await table.ana.does("character ready")
    assert "starts at 1" in await table.ana.refused("relationship add", npc="Duke", type="positive", score=3)
    await table.ana.refused("character ready", reopen=True)
    await table.gm.does("character ready", character="Ana", mechanic="relationship", reopen=True)
    await table.ana.does("relationship add", npc="Duke", type="positive", score=3)


async def test_a_gm_removes_a_character_with_all_that_hangs_on_them_and_can_undo_it(table):
    await table.bo.does("chain forge", target="Ana")
    await table.bo.does("bond declare", slot="Guru", target="Ana", description="taught me")
    await table.ana.does("carouse", rolled="6", description="a night out", skill="Charm", venue="The Gull")
    await table.ana.does("relationship add", npc="Duke", type="positive")
    await table.ana.press(await table.ana.does("roll-relationships", rolled="6"), "Give all")
    before = await table.records()
    assert "Only a GM" in await table.ana.refused("character remove", character="Ana")
    question = await table.gm.refused("character remove", character="Ana")
    assert "Remove Ana, with 3 ties?" in question
    assert "gm removed Ana" in await table.gm.press(question, "Remove")
    await table.check_health()
    for view in ("character list", "chain list", "session report", "session prep"):
        assert "Ana" not in await table.gm(view)
    assert "no character" in await table.ana("sheet")
    await table.gm.does("undo")
    assert await table.records() == before


async def test_a_retired_character_can_be_removed_and_their_name_used_again(table):
    await table.ana.does("character retire")
    await table.gm.press(await table.gm.refused("character remove", character="Ana"), "Remove")
    await table.bo.does("character create", name="Ana")


async def test_a_removed_characters_buttons_change_nothing(table):
    await table.hold_back_edits()
    cards = [
        await table.ana.does("chain forge", target="Bo"),
        await table.ana.does("relationship add", npc="Duke", type="positive"),
        await table.ana.does("roll-relationships", rolled="6"),
        await table.ana.does("carouse", rolled="1", complication=5, description="a night", skill="Charm", venue="Inn"),
        await table.bo.does("bond declare", slot="Guru", target="Ana", description="taught me"),
        await table.bo.does("bond coerce", target="Ana", demand="stay", rolled="2"),
        await table.ana.does("strain save", rolled="2", onset=1),
    ]
    await table.gm.press(await table.gm("character remove", character="Ana"), "Remove")
    before = await table.records()
    for card in cards:
        for label in card.labels:
            for user in (table.ana, table.gm):
                assert not (await user.press(card, label)).public
    assert await table.records() == before


async def test_ready_takes_a_mechanics_key_whatever_its_title(table, monkeypatch):
    monkeypatch.setattr(Bonds, "title", "Attachments")
    assert "finished creation for Attachments" in await table.ana.does("character ready", mechanic=Bonds.key)
    assert "finished creation for Attachments" in await table.bo.does("character ready", mechanic="attach")
