"""The sample campaign, played through the real commands. Numbers after a command are the faces that it rolls."""

from datetime import timedelta

import discord

from bot.host.demo.stage import Stage

WEEK = timedelta(weeks=1)
EVENING = timedelta(hours=3, minutes=1)  # The session, and a moment for its reminder.
LENGTH = WEEK + EVENING

QUEEN, BISHOP, FERRYMAN, CHOIR = "The Harbour Queen", "Bishop Crake", "Old Mackerel", "The Salt Choir"
CAST = {
    QUEEN: "Rules the port from a customs house, and forgets no debt",
    BISHOP: "Lost his cathedral to the sea, and means to have it back",
}


async def play(stage: Stage) -> None:
    """The channel is left with tonight's scene and the board, which is the only post that can still change."""
    gm = stage.seats[0]
    tonight = stage.env.now() + WEEK
    with stage.off_screen():
        await _the_crew_gathers(stage)
        await _last_week(stage)
        await stage.wait(tonight - stage.env.now())
        await gm.does("session start", length="3h")
    await _tonight(stage)
    with stage.off_screen():
        await stage.wait(tonight + EVENING - stage.env.now())
        await _closing_time(stage)
    await gm.does("campaign board")
    stage.delete({each.id for each in stage.channel.history() if each.type is discord.MessageType.pins_add})


async def _the_crew_gathers(stage: Stage) -> None:
    gm, ana, bo, cy = stage.seats
    await gm.does("campaign create", name="The Drowned Bell")
    for name, description in CAST.items():
        await gm.does("npc add", name=name, description=description)
    await gm.does("npc add", name=CHOIR, kind="faction", description="They sing on the mudflats at every low tide")
    await gm.does("npc tie", npc=CHOIR, to=BISHOP, how="serves")
    await gm.does("npc tie", npc=QUEEN, to=BISHOP, how="opposes")
    await ana.does("character create", name="Wren")
    await bo.does("character create", name="Brother Osk")
    await cy.does("character create", name="Isaude")
    await ana.does("relationship add", npc=QUEEN, type="positive", score=2, note="She raised me, for a price")
    await ana.does("relationship add", npc=BISHOP, type="negative", note="I picked his pocket at a funeral")
    await bo.does("relationship add", npc=BISHOP, type="complicated", score=2, note="He ordained me, then cast me out")
    await bo.does("relationship add", npc=CHOIR, type="positive", note="I taught them their first hymn")
    await cy.does("chain forge", target="Wren", tightness="taut", heat=2, note="We don't talk about the lighthouse")
    await bo.does("bond declare", slot="Responsibility", target="Wren", description="Someone has to feed her")
    await cy.does("motivation add", name="Bring my brother home", kind="major")
    await cy.does("strain score", value=6)


async def _last_week(stage: Stage) -> None:
    gm, ana, bo, cy = stage.seats
    await cy.does("note", text="The drowned bell rang, and Isaude's brother walked into the sea.")
    await cy.does("carouse", 3, 6, description="Loses at darts, generously", skill="Sway", coins=1)
    await cy.does("favor know-a-guy", npc=FERRYMAN, service="A boat, and no questions")
    await cy.does("contact add", npc=FERRYMAN, role="friend")
    await gm.does("npc edit", npc=FERRYMAN, description="Rows anyone anywhere, and never looks down")
    await stage.wait(timedelta(hours=2))
    await ana.does("roll-relationships", 6, 2, 3)
    await ana.presses("Withhold 6")
    await bo.does("roll-relationships", 1, 4, 2)
    await gm.does("session end")


async def _tonight(stage: Stage) -> None:
    gm, ana, bo, cy = stage.seats
    await gm.says("The cathedral sank forty years ago. Last week its bell rang, and Isaude's brother followed it.")
    await gm.says("Low water. The spire stands clear, with the Bishop's barge moored to it. Osk, he's waving.")
    await ana.says("Not at me, he isn't. I've been saving that 6 all week.")
    await ana.does("reserve spend", aid="Her customs cutter stops the Bishop's barge")
    await cy.does("reliance rest")
    await cy.does("reliance assign", motivation="Bring my brother home", points=6)
    await gm.says("Inside, the nave is filling. Isaude, your brother is at the bell rope, ten feet under.")
    await cy.does("reliance invoke", 6, motivation="Bring my brother home", d20=9, modifier=3)
    await ana.says("I said I'd never go in after her again. I go in after her.")
    await ana.does("chain roll", 3, 4, target="Isaude")
    await bo.says("And I hold the line for all three of them, praying rudely.")
    await bo.does("bond check", 33, target="Wren", instead_of="Struggle")
    await cy.does("chain loosen", target="Wren", reason="She came in after me")
    await gm.does("standing set", npc=FERRYMAN, level=2, reason="They bailed his boat all the way home")
    await gm.does("note", text="Isaude's brother is saved. With nobody at the rope, the bell rang again.")


async def _closing_time(stage: Stage) -> None:
    bo = stage.seats[2]
    await bo.does("roll-relationships", 6, 4, 5)
    await bo.presses("Withhold 5")
