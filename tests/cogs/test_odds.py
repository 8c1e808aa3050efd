async def test_odds_are_exact_for_what_the_character_holds(table):
    await table.ana.does("relationship add", npc="Duke", type="positive", score=3)
    await table.ana.does("chain forge", target="Bo", heat=1)
    reply = await table.ana("odds")
    assert reply.private
    assert "3 dice: 70.4% for a 5 or 6, 42.1% for a 6" in reply
    assert "Heat +1: strong hit 27.8% · weak hit 44.4% · miss 27.8%" in reply


async def test_odds_leave_out_what_a_character_cannot_roll(table):
    await table.ana.does("chain forge", target="Bo")
    reply = await table.gm("odds", character="Bo")
    assert "Chains" in reply
    assert "Relationship" not in reply


async def test_odds_can_be_shared(table):
    await table.ana.does("chain forge", target="Bo")
    shared = await table.ana.press(await table.ana("odds"), "Share")
    assert shared.public
    assert "Ana's odds" in shared
