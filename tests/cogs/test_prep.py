async def sessions_pass(table, count):
    for _ in range(count):
        await table.next_session()


async def test_prep_is_for_gms(table):
    assert "Only a GM" in await table.ana.refused("session prep")
    assert "Nothing is waiting" in await table.gm.views("session prep")


async def test_prep_gathers_what_each_mechanic_has_waiting(table):
    await table.ana.does("chain forge", target="Bo", tightness="choking")
    await table.ana.does("relationship add", npc="Duke", type="positive", score=2)
    rolled = await table.ana.does("roll-relationships", rolled="6 5")
    await table.ana.press(rolled, "Withhold")
    await table.gm.does("session end")
    reply = await table.gm("session prep")
    assert reply.private
    assert "prep for session 2" in reply
    assert "5️⃣ with Duke" in reply
    assert "6️⃣ with Duke" not in reply
    assert "Ana & Bo · choking" in reply
    assert "Share" not in reply.labels


async def test_a_session_start_sends_the_gm_their_prep_if_there_is_any(table):
    await table.next_session()
    assert "prep for" not in table.gm.inbox
    await table.ana.does("chain forge", target="Bo", heat=3)
    await table.next_session()
    assert "prep for session 3" in table.gm.inbox[-1]
    assert "Ana & Bo · slack +3" in table.gm.inbox[-1]


async def test_the_channel_hears_only_that_prep_is_waiting_if_dms_are_closed(table):
    await table.ana.does("chain forge", target="Bo", heat=3)
    table.gm.close_dms()
    await table.next_session()
    assert "/session prep" in table.posts[-1]
    assert "slack" not in table.posts[-1]


async def test_a_tie_goes_quiet_after_three_whole_sessions(table):
    await table.ana.does("contact add", npc="Duke", role="rival")
    await sessions_pass(table, 3)
    assert "Quiet" not in await table.gm("session prep")
    await table.next_session()
    assert "Ana → Duke · rival contact" in await table.gm("session prep")
    assert "Ana → Duke · rival contact" in table.gm.inbox[-1]
    await table.bo.does("contact add", npc="Duke")
    assert "Quiet" not in await table.gm("session prep")


async def test_the_gm_gets_one_message_with_the_quiet_ties_in_it(table):
    await table.ana.does("chain forge", target="Bo", heat=3)
    await sessions_pass(table, 4)
    assert table.gm.inbox.text.count("prep for session 5") == 1
    assert "Ana & Bo" in table.gm.inbox[-1]
    assert "Ana ⇄ Bo" in table.gm.inbox[-1]


async def test_a_tie_between_characters_comes_up_only_when_both_do(table):
    await table.ana.does("chain forge", target="Bo")
    await sessions_pass(table, 4)
    await table.cy.does("chain forge", target="Ana")
    await table.cy.does("chain forge", target="Bo")
    assert "Ana ⇄ Bo" in await table.gm("session prep")
    await table.bo.does("chain roll", target="Ana")
    assert "Quiet" not in await table.gm("session prep")


async def test_the_closing_roll_is_not_coming_up_but_using_its_die_is(table):
    await table.ana.does("relationship add", npc="Duke", type="positive")
    await sessions_pass(table, 3)
    await table.ana.press(await table.ana.does("roll-relationships", rolled="6", session=4), "Withhold")
    await table.next_session()
    assert "Ana → Duke" in await table.gm("session prep")
    await table.ana.does("reserve spend")
    assert "Quiet" not in await table.gm("session prep")


async def test_a_retired_characters_ties_are_left_to_rest(table):
    await table.ana.does("contact add", npc="Duke")
    await table.ana.does("chain forge", target="Bo")
    await table.bo.does("chain forge", target="Cyrus")
    await table.ana.does("character retire")
    await sessions_pass(table, 4)
    reply = await table.gm("session prep")
    assert "Bo ⇄ Cyrus" in reply
    assert "Ana" not in reply


async def test_many_quiet_ties_are_counted_and_the_strongest_shown(table):
    for number in range(11):
        await table.ana.does("contact add", npc=f"Sailor {number}")
    await table.bo.does("relationship add", npc="Duke", type="negative", score=3)
    await sessions_pass(table, 4)
    reply = await table.gm("session prep")
    assert "sessions\n💔 Bo → Duke" in reply
    assert "strongest 10 of 12" in reply


async def test_neither_a_gms_private_note_nor_an_undone_action_is_coming_up(table):
    await table.ana.does("contact add", npc="Duke", role="rival")
    await sessions_pass(table, 4)
    await table.gm("npc edit", npc="Duke", note="is dying")
    await table.bo.does("contact add", npc="Duke")
    await table.bo.does("undo")
    assert "Ana → Duke" in await table.gm("session prep")
    await table.bo.does("note", text="He sent a letter", about="Duke")
    assert "Quiet" not in await table.gm("session prep")
