"""People who play with no Discord account, and what happens when one of them joins."""

from rules.table.campaign import Player
from rules.table.cast import Character
from rules.table.people import without_accounts


async def asked(table, user, person="Dee"):
    which = await user.press(await user.views("character list"), "That's me")
    return await user.press(which, f"I am {person}")


async def test_one_name_however_it_is_typed_is_one_person(table):
    assert "played by Zoë" in await table.gm.does("character create", name="Wren", played_by="Zoë")
    assert "played by Zoë" in await table.gm.does("character create", name="Osk", played_by=" zoe ")
    assert "passed to Zoë" in await table.gm.does("character transfer", character="Bo", played_by="ZOE")
    assert len(without_accounts(await table.ledger())) == 1
    assert "Wren · Zoë (not on Discord)" in await table.ana.views("character list")
    assert await table.gm.suggestions("character create", "played_by") == ["Zoë"]


async def test_only_a_gm_names_such_a_person_and_a_refusal_seats_nobody(table):
    assert "Only a GM" in await table.ana.refused("character create", name="Wren", played_by="Dee")
    assert "Only a GM" in await table.ana.refused("character transfer", played_by="Dee")
    assert "not both" in await table.gm.refused("character create", name="Wren", played_by="Dee", player=table.bo)
    assert "already a character" in await table.gm.refused("character create", name="Ana", played_by="Dee")
    assert "Who is to play Ana" in await table.ana.refused("character transfer")


async def test_a_name_that_could_mean_a_player_on_discord_is_asked_about(table):
    question = await table.gm.refused("character create", name="Wren", played_by="Cy")
    assert "played by cy" in await table.gm.press(question, "It is cy")
    assert without_accounts(await table.ledger()) == []
    question = await table.gm.refused("character create", name="Osk", played_by="Cy")
    assert "played by Cy" in await table.gm.press(question, "Someone else")
    assert len(without_accounts(await table.ledger())) == 1


async def test_each_has_a_turn_in_a_go_round(table):
    await table.gm.does("character create", name="Wren", played_by="Dee")
    await table.gm.does("character create", name="Osk", played_by="Eli")
    started = await table.gm.does("bond turns", element="the lighthouse")
    assert "Wren" in started
    assert "Osk" in started


async def test_a_newcomer_is_offered_thats_me_wherever_they_start(table):
    dee = table.join("dee")
    assert "That's me" not in (await dee.views("character list")).labels
    await table.gm.does("character create", name="Wren", played_by="Dee")
    assert "That's me" in (await dee.refused("sheet")).labels
    assert "That's me" in (await dee.refused("character create", name="Wren")).labels
    assert "That's me" in (await dee.does("character create", name="Osk")).labels
    assert "That's me" not in (await table.ana.does("character create", name="Quill")).labels


async def test_a_gm_hands_over_the_characters_and_a_die_that_is_still_to_choose(table):
    await table.gm.does("character create", name="Wren", played_by="Dee")
    await table.gm.does("relationship add", character="Wren", npc="Osk", type="positive")
    rolled = await table.gm.does("roll-relationships", character="Wren", rolled="6")
    dee = table.join("dee")
    request = await asked(table, dee)
    assert request.public
    assert "Only a GM" in await dee.press(request, "GM: hand")
    assert "dee now plays Wren" in await table.gm.press(request, "GM: hand")
    assert without_accounts(await table.ledger()) == []
    await dee.press(rolled, "Withhold")
    assert "Osk" in await dee.views("reserve show")


async def test_a_second_claim_is_refused_and_undo_takes_the_first_back(table):
    await table.gm.does("character create", name="Wren", played_by="Dee")
    first, second = await asked(table, table.ana), await asked(table, table.bo)
    before = await table.records()
    await table.gm.press(first, "GM: hand")
    ledger = await table.ledger()
    assert ledger.get(Character, ledger.get(Player, str(table.ana.id)).active).name == "Ana"
    assert "handed over already" in await table.gm.press(second, "GM: hand")
    await table.gm.does("undo")
    assert await table.records() == before


async def test_forget_me_erases_the_name_under_which_someone_played_without_an_account(table):
    await table.gm.does("character create", name="Wren", played_by="Deirdre")
    dee = table.join("dee")
    await table.gm.press(await asked(table, dee, "Deirdre"), "GM: hand")
    assert "Deirdre" in await table.gm.views("history")
    await dee.press(await dee("forget-me"), "Forget me")
    assert "Deirdre" not in await table.gm.views("history")
    assert "Deirdre" not in repr(await table.database.read("SELECT * FROM journal"))
