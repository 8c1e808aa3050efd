"""Discord sends `@Bo` in a text option as `<@id>`."""


async def test_a_mention_means_the_players_active_character(table):
    await table.bo.does("character create", name="Osk")
    assert "Ana ⛓️ Osk" in await table.ana.does("chain forge", target=f"<@{table.bo.id}>")
    assert "Ana's Guru: Cyrus" in await table.ana.does(
        "bond declare", slot="Guru", target=f" <@!{table.cy.id}>", description="Wise"
    )
    assert "for Ana" in await table.gm.does("strain score", value=9, character=f"<@{table.ana.id}>")


async def test_a_mention_in_a_note_is_stored_as_the_characters_name(table):
    card = await table.ana.does("contact add", npc="Tam", note=f"owes <@{table.bo.id}> a boat")
    assert "owes Bo a boat" in card


async def test_a_mention_never_becomes_an_npc(table):
    assert "player character" in await table.ana.refused("contact add", npc=f"<@{table.bo.id}>")
    assert "plays no character" in await table.ana.refused("contact add", npc=f"<@{table.gm.id}>")
    assert "plays no character" in await table.ana.refused("npc add", name=f"<@{table.gm.id}>")


async def test_a_name_close_to_a_hidden_one_is_asked_about_before_it_is_posted(table):
    await table.gm("npc add", name="Ghost King", hidden=True)
    question = await table.gm.refused("npc add", name="Ghost Kign")
    assert (await table.gm.press(question, "Add them hidden")).private
    await table.gm.does("npc add", name="Tam")
    assert "close to a hidden name" in await table.gm.refused("npc edit", npc="Tam", name="Ghost Kin")
    await table.ana.does("npc add", name="Ghost Kong")
