"""The go-round."""


async def declare(user, target, slot="Guru", **options):
    return await user.does("bond declare", slot=slot, target=target, description="x", **options)


async def test_the_turn_passes_from_player_to_player(table):
    post = await table.gm.does("bond turns", element="A door that was not there")
    assert "A door that was not there\n\nIt is Ana's turn" in post
    assert post.messages[0].content.endswith(f"\n<@{table.ana.id}>")
    form = await table.ana.press(post, "Declare")
    slot = await table.ana.suggestions("bond declare", "slot", "mentor")
    assert "Ana's Mentor: Bo" in await table.ana.submit(form, slot=slot, target="Bo", description="x")
    assert "It is Bo's turn" in table.posts[-1]
    assert table.posts[-1].messages[0].content.endswith(f"\n<@{table.bo.id}>")
    await table.restart()
    assert "It is Cyrus's turn" in await table.bo.press(table.posts[-1], "Pass")
    await declare(table.cy, "Ana")
    assert "The go-round is over" in table.posts[-1]
    form = await table.gm.press(table.posts[-1], "GM: another go-round")
    assert "A second key\n\nIt is Ana's turn" in await table.gm.submit(form, element="A second key")


async def test_only_a_gm_starts_or_ends_a_go_round(table):
    assert "Only a GM" in await table.ana.refused("bond turns")
    post = await table.gm.does("bond turns")
    assert "Only a GM" in await table.ana.refused("bond turns", element="Mine")
    assert "Only a GM" in await table.ana.press(post, "GM: end the go-round")
    copy = await table.gm.views("bond turns")
    assert "ended the go-round" in await table.gm.press(post, "GM: end the go-round")
    assert "already over" in await table.gm.press(copy, "GM: end the go-round")


async def test_a_turn_belongs_to_its_player_but_a_gm_can_pass_it(table):
    post = await table.gm.does("bond turns")
    assert "another player's" in await table.bo.press(post, "Declare")
    assert "another player's" in await table.bo.press(post, "Pass")
    assert "It is Bo's turn" in await table.gm.press(post, "Pass")


async def test_a_refused_bond_keeps_the_turn(table):
    await table.gm.does("bond turns")
    await table.ana.refused("bond declare", slot="Guru", target="Ana", description="x")
    assert "It is Ana's turn" in await table.bo.views("bond turns")


async def test_declaring_early_uses_up_that_players_turn(table):
    await table.hold_back_edits()
    post = await table.gm.does("bond turns")
    await declare(table.bo, "Ana")
    assert "It is Ana's turn" in await table.cy("bond turns")
    await declare(table.ana, "Bo")
    assert "It is Cyrus's turn" in table.posts[-1]
    assert "turn is over" in await table.ana.press(post, "Pass")


async def test_a_player_has_one_turn_however_many_characters(table):
    await table.ana.does("character create", name="Dee")
    assert "Still to come: Cyrus and Dee." in await table.gm.does("bond turns")
    await declare(table.ana, "Bo", character="Ana")
    assert "Still to come: Cyrus." in await table.gm("bond turns")


async def test_the_absent_the_retired_and_those_with_no_room_are_left_out(table):
    for slot in ("Guru", "Mentor", "Favourite"):
        await declare(table.ana, f"A {slot}", slot)
    await table.gm("session absent", player=table.bo)
    post = await table.gm.does("bond turns")
    assert "It is Cyrus's turn" in post
    assert "Still to come" not in post
    await table.cy.does("character retire")
    assert "No player here" in await table.gm.refused("bond turns")


async def test_after_creation_a_request_takes_the_turn(table):
    await table.ana.does("character ready")
    await table.gm.does("bond turns")
    assert "Approve" in (await declare(table.ana, "Bo")).labels
    assert "It is Bo's turn" in table.posts[-1]


async def test_starting_over_asks_first_and_retires_the_old_buttons(table):
    await table.hold_back_edits()
    old = await table.gm.does("bond turns", element="First")
    question = await table.gm.refused("bond turns", element="Second")
    assert "Second" in await table.gm.press(question, "Start again")
    assert "turn is over" in await table.ana.press(old, "Pass")
