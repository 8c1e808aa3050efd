"""Makes a campaign of a given size.

The cast, every tie and two sessions are played on the real bot. The sessions between those two are the first one's
journal entries over again, renumbered, because to play them all would take many minutes.
"""

import asyncio
from contextlib import asynccontextmanager
from itertools import cycle

from msgspec.structs import replace

import cogs  # noqa: F401 (declares every action and record)
from bot.messages.pages import chunks
from data import journal
from data.campaigns import Campaigns
from data.checking import examine
from data.commits import commit_of
from data.database import open_database
from rules.core.ledger import Change
from rules.favors.favors import MAX_FAVORS
from rules.table.sessions import Session
from tests.bench.play import Play
from tests.bench.stage import Stage
from tests.loopback.table import query

SKILLS = ("Charm", "Sway", "Consort", "Gambling")
VENUE = "The Gull"
MINOR, MAJOR = "Keep the light burning", "Bring my sister home"
SCORE = 12


@asynccontextmanager
async def generated(size, seed):
    """A table whose bot is stopped, with the campaign kept for `Stage.afresh`."""
    async with Stage() as stage:
        play = Play(stage, size, seed)
        await stage.start()
        await _found(play)
        for pc in play.cast.pcs:
            play.turn_to(pc)
            await _create(play)
        [(created,)] = query(stage.database, "SELECT max(number) FROM journal")
        await _play_a_session(play)
        await stage.stop()
        await _lengthen(play, created + 1)
        await stage.start()
        await play.next_session()
        await _play_a_session(play)
        await stage.stop()
        query(stage.database, "DELETE FROM outbox")  # Discord's pace has held back what would have gone long ago.
        await stage.keep()
        assert (await asyncio.to_thread(examine, stage.database)).faults == []
        yield play
        stage.check()


async def _found(play):
    cast, gm = play.cast, play.gm
    play.campaign = (await gm("campaign create", name="Harbour Lights")).id
    for pc in cast.pcs:
        await gm("character create", name=pc.name, player=pc.user)
    for name in cast.hidden:
        await gm("npc add", name=name, note=cast.phrase(), hidden=True)
    for number, name in enumerate(cast.npcs):
        await gm("npc add", name=name, kind="person" if number % 5 else "faction", note=cast.phrase())
        if number % 2:
            await gm("standing set", npc=name, level=cast.chance.randint(-3, 3))
    await play.start_session()


async def _create(play):
    """Each PC has as much as any other, in a campaign of any size."""
    cast, pc, me = play.cast, play.pc, play.me
    for npc, kind in zip(pc.relationships, ("positive", "negative", "complicated"), strict=True):
        await me("relationship add", npc=npc, type=kind, note=cast.phrase())
    for npc, role in zip(pc.contacts, ("friend", "rival", "neutral"), strict=True):
        await me("contact add", npc=npc, role=role, note=cast.phrase())
    for places in (1, 2):
        await me("chain forge", target=cast.after(pc, places).name, heat=cast.chance.randint(0, 3), note=cast.phrase())
    for meter in ("Isolation", "Violence", "Self"):
        await me("meter set", meter=meter, hardened=3)
    for slot, target in zip(("Favourite", "Guru", "Mentor"), (*pc.bonds, play.mate.name), strict=True):
        await me("bond declare", slot=slot, target=target, description=cast.phrase())
    await me("motivation add", name=MINOR, kind="minor")
    await me("motivation add", name=MAJOR, kind="major")
    await me("strain score", value=SCORE, level=3)
    for feat in ("Desperate Dedication", "Motivated Momentum"):
        await me("reliance feat", name=feat)
    await play.gm("strain sever", character=pc.name, kind="minor", rolled=cast.chance.randint(1, 20))
    if (number := cast.pcs.index(pc)) < MAX_FAVORS // 3:
        dice = {"rolled": "6"} if number % 4 else {"rolled": "1", "complication": 6}
        await me("carouse", description=cast.phrase(), skill=cast.chance.choice(SKILLS), venue=VENUE, **dice)
    await me("character ready")


async def _play_a_session(play):
    cast = play.cast
    for pc in cast.pcs:
        play.turn_to(pc)
        await play.me("reliance rest")
        await play.me("reliance assign", motivation=MAJOR, points=6)
        await play.me("reliance invoke", motivation=MAJOR, rolled=cast.chance.randint(1, 8))
        await play.me("chain roll", target=play.mate.name, rolled=_faces(cast, 2))
        await play.me("bond nourish", target=pc.bonds[0], reason=cast.phrase())
        await play.me("bond check", target=pc.bonds[1], rolled=cast.chance.randint(1, 99))
        await play.me("negotiate", npc=cast.chance.choice(pc.contacts), dice=4)
    await closing_rolls(play)


async def closing_rolls(play, case=""):
    """Everyone rolls at least one 6, and gives all to the GM."""
    for pc in play.cast.pcs:
        play.turn_to(pc)
        rolled = await play.me("roll-relationships", case, rolled=f"6 {_faces(play.cast, 2)}", session=play.session)
        await play.me.press(rolled, "relationships.choose", case, keep=None)


def _faces(cast, count):
    return " ".join(str(cast.chance.randint(1, 6)) for _ in range(count))


async def _lengthen(play, first_of_session):
    async with open_database(play.stage.database) as database:
        campaigns = Campaigns(database)
        held = await campaigns.peek(play.campaign)
        played = await journal.standing(database, held.id, held.last_entry, first_of_session)
        numbers = range(held.last_entry + 1, play.size.entries - len(played) - 1)
        between, session = play.size.sessions - 2, held.ledger.get(Session)
        originals = cycle(played)
        for batch in chunks(numbers, 5000):
            entries = [
                replace(next(originals), number=n, session=2 + (n - numbers.start) * between // len(numbers))
                for n in batch
            ]
            commits = [commit_of(held.id, session.since, entry=entry) for entry in entries]
            await asyncio.gather(*map(campaigns.committer.write, commits))
        later = Change(session, replace(session, number=between + 1))
        await campaigns.committer.write(commit_of(held.id, session.since, [later]))
