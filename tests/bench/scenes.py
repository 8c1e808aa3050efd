"""Scenes that take the table's own actions, and the list of all scenes. A new action needs a line in one."""

from bot.messages.control_ids import ControlIds
from rules.table.sessions import OUT_OF_DATE
from tests.bench import mechanics
from tests.bench.generating import closing_rolls
from tests.bench.play import AUTOCOMPLETE, Key, Seat
from tests.loopback.table import caught_up
from tests.support.actions import ACTIONS


async def characters(play):
    me, gm, pc, new = play.me, play.gm, play.pc, play.cast.name()
    await me("character create", name=new)
    await me("character switch", name=pc.name)
    await me("undo")
    words = f"{new} joined"
    await play.timed(
        Key("undo", AUTOCOMPLETE, "searched"), play.stage.complete(gm.user, gm.channel, "undo", "change", change=words)
    )
    await gm("undo", "searched", change=words)
    for name in (new, pc.name):
        await me("character rename", name=name)
    await gm("character ready", character=pc.name, reopen=True)
    await me("character ready")
    for player in (play.mate.user, pc.user):
        await gm("character transfer", character=pc.name, player=player)
    await me("character retire")
    await me("character return", name=pc.name)
    await me("character list")


async def npcs(play):
    gm, (kept, twin, clashing) = play.gm, (play.cast.name() for _ in range(3))
    await play.me("npc add", name=twin)
    await gm("npc edit", npc=twin, note=play.cast.phrase())
    await gm("standing set", npc=kept, level=1)
    await gm("standing set", npc=clashing, level=2)
    await gm("npc merge", npc=twin, into=kept)
    await gm.press(await gm.asks("npc merge", npc=clashing, into=kept), "npc.merge")
    await gm.press(await gm.asks("npc remove", npc=kept), "npc.remove")
    await play.me("npc show", npc=play.pc.relationships[0])
    await play.me("npc list")


async def looking(play):
    me = play.me
    await me.press(await me("sheet"), "sheet")
    await me.complete("map", focus=play.pc.name)
    await me.asks("forget-me")
    await me("odds")
    await me("help")
    await me("roll", dice="1d20+5")
    await me.press(await me("history"), "history.turn")
    await me("history", "about a PC", about=play.pc.name)
    await me("history", "an early session", session=2)
    await play.gm("session prep")


async def campaign(play):
    gm, in_spare = play.gm, Seat(play, play.cast.gm, play.spare)
    await play.me("campaign info")
    for verb in ("link", "unlink"):
        await gm(f"campaign {verb}", channel=play.spare)
    for verb in ("add-gm", "remove-gm"):
        await gm(f"campaign {verb}", user=play.pc.user)
    await gm.press(await gm("campaign archive"), "campaign.restore")
    await gm("campaign archive")
    await gm("campaign restore")
    await in_spare.press(await in_spare("campaign create", name="One-shot"), "character create", fill="Wren")
    await in_spare.press(await in_spare.asks("campaign delete"), "campaign delete", "a new campaign")


async def sessions(play):
    me, gm = play.me, play.gm
    await gm("session end")
    await gm("session reopen")
    for _ in ("absent", "present"):
        await gm("session absent", player=play.pc.user)
    play.note_session(shown := await gm.press(await gm.asks("session start"), "session.go-on"))
    await gm.press(await gm.asks("session reopen"), "session.reopen")
    await play.next_session()
    await me.press_elsewhere(shown, "session.snooze", number=play.session)
    await gm.press_elsewhere(shown, "session.end", number=play.session)
    await gm.press(await gm.asks("session end"), "session.we-played")
    await play.start_session()
    await gm("session cancel")
    await play.start_session()
    await gm.press_elsewhere(shown, "session.cancel", number=play.session)

    await play.start_session(length="none")
    await play.stage.move_clock(forgotten := OUT_OF_DATE.total_seconds())
    await me.press_elsewhere(shown, "session.nudge")
    for _ in ("absent", "present"):
        await gm.press(await gm.asks("session absent", player=play.pc.user), "session.absent")
    await play.stage.move_clock(-forgotten)
    await gm("session schedule", day="Friday", time="19:30", timezone="London")
    await gm("session skip")
    await gm("session unschedule")


async def refused_form(play):
    """The refusal itself is not timed."""
    me, npc = play.me, play.pc.stranger
    shown = await me("relationship list")
    call = ACTIONS["relationship add"].call(type="complicated")
    control = {"type": 2, "custom_id": ControlIds(play.campaign).of(call)}
    opened = await play.stage.press(me.user, shown.messages[-1], control, [])
    refused = await play.stage.submit(me.user, opened, npc=play.pc.name)
    await me.press(refused, "form.reopen", fill={"npc": npc})
    await me("relationship remove", npc=npc)


async def full_house(play):
    """What grows with the party. A session's messages are paced, so each step waits for those of the one before."""
    gm, case = play.gm, "everyone"
    await play.next_session()
    await closing_rolls(play, case)
    await caught_up(play.stage, seconds=600)
    await gm.press(await gm("session report", case), "relationships.weave", case)
    await gm("session prep", case)
    await gm("session end", case)
    await play.start_session()
    await caught_up(play.stage, seconds=600)
    await gm("reliance rest", case, everyone=True)
    rolled = await gm("roll-relationships", "all at once", everyone=True)
    await play.me.press_elsewhere(rolled, "relationships.peek", case, session=play.session)  # Only a crowd's has it.


SCENES = (
    mechanics.relationships,
    mechanics.favors,
    mechanics.chains,
    mechanics.bonds,
    mechanics.later_bonds,
    mechanics.go_round,
    mechanics.reliance,
    refused_form,
    characters,
    npcs,
    looking,
    campaign,
    sessions,
)
