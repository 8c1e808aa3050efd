"""What must hold whatever a table does."""

import json
from random import Random

import pytest

from rules.table.invariants import faults
from tests.support.actions import ACTIONS
from tests.support.keeping import download, elsewhere, imported
from tests.support.wander import COG_OF, DEPARTURES, Wander

SECRET = "Zephyrine"


def checking(table):
    async def watch(move):
        assert list(faults(await table.ledger())) == [], move

    return watch


async def undo(user, **options):
    reply = await user("undo", **options)
    if "What do you want to undo?" in reply:
        reply = await user.press(reply, "Undo")
    return await user.press(reply, "Undo it anyway") if "Undo it anyway" in reply.labels else reply


@pytest.mark.parametrize("seed", range(4))
async def test_undoing_everything_restores_the_start(table, seed):
    start = await table.records()
    # A session that a schedule has opened is there to stay, so a table has either a schedule or a moving clock.
    options = {"waits": ()} if seed % 2 else {"avoid": {*DEPARTURES, "session schedule"}}
    wander = Wander(table, seed, watch=checking(table), **options)
    await wander.play(400)
    assert len(await table.records()) > len(start) + 10
    while "Cyrus joined the party" not in (
        latest := (await (gm := await wander.gm()).suggestions("undo", "change"))[0]
    ):
        reply = await undo(gm)
        assert "undid:" in reply, latest
        assert list(faults(await table.ledger())) == [], reply
    assert await table.records() == start


@pytest.mark.parametrize("seed", [0])
async def test_undoing_in_any_order_breaks_no_invariant(table, seed):
    wander, chance, undone = Wander(table, seed, watch=checking(table)), Random(seed), 0
    for _ in range(100):
        await wander.play(6)
        gm = await wander.gm()
        reply = await undo(gm, change=chance.choice(await gm.suggestions("undo", "change")))
        undone += "undid:" in reply
        assert list(faults(await table.ledger())) == [], reply
    assert 25 < undone < 100


@pytest.mark.parametrize("seed", [0])
async def test_export_import_and_export_again_keeps_everything(table, seed):
    # Other GMs, channels and a report channel stay behind by design, and so does a game night that has passed.
    staying = {"campaign add-gm", "campaign link", "campaign settings"}
    await Wander(table, seed, avoid=DEPARTURES | staying, watch=checking(table)).play(500)
    await table.wait(1)
    content, old = await download(await table.gm("campaign export")), (table.guild.id, table.channel.id)
    histories = [(await user("history", about="Ana", rolls=True)).text for user in (table.gm, table.ana)]
    elsewhere(table)
    assert "Imported" in await imported(table.gm, content)
    for before, after in zip(old, (table.guild.id, table.channel.id), strict=True):
        content = content.replace(b"%d" % before, b"%d" % after)
    original, again = json.loads(content), json.loads(await download(await table.gm("campaign export")))
    assert again["records"] == original["records"]
    assert again["journal"][1 : len(original["journal"])] == original["journal"][1:]
    assert [(await user("history", about="Ana", rolls=True)).text for user in (table.gm, table.ana)] == histories
    await Wander(table, seed, watch=checking(table)).play(100)


@pytest.mark.parametrize("seed", [0])
async def test_a_player_never_meets_a_hidden_npc(table, seed):
    await table.gm("npc add", name=SECRET, hidden=True)
    shown_to_gm = []

    async def watch(move):
        shown = [move.reply.text, *move.reply.labels] * (move.user is not table.gm or move.reply.public)
        shown += [label for user, label in wander.suggested if user is not table.gm]
        assert SECRET not in " ".join(shown), move
        shown_to_gm.append(SECRET in move.reply)

    revealing = {"npc edit", "npc merge", "npc remove", "campaign add-gm", "campaign settings"}
    wander = Wander(table, seed, avoid=DEPARTURES | revealing, watch=watch)
    await wander.play(1000)
    assert any(shown_to_gm)
    assert SECRET not in table.posts


async def test_random_play_reaches_nearly_every_action(table):
    """Or the tests above would prove little."""
    wander = Wander(table, 1, watch=checking(table))
    await wander.play(3000)
    missed = {name for name in ACTIONS.keys() - DEPARTURES if not wander.succeeded[name]}
    assert len(missed & COG_OF.keys()) <= len(COG_OF) // 20, missed
    assert len(missed) <= len(ACTIONS) // 8, missed
