"""Steps that make the bot send something."""

from tests.loopback.table import caught_up, until

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY

REMINDER = ": time is up"
REPORT = "Harbour Lights: session"
REPLIES = r"POST /interactions/"


def reminders(messages):
    """Those that came as reminders. One says something else once its session has ended."""
    return [message for message in messages if REMINDER in message.first_text]


def sends_to(channel):
    return f"POST /channels/{channel.id}/messages"


def attempts(discord, channel):
    return [request.status for request in discord.requests if request.route == sends_to(channel)]


async def later(discord, seconds):
    await discord.skip(seconds)
    await caught_up(discord)


async def roll_a_six(table, player, npc):
    await table.does(player, "relationship add", npc=npc, type="positive")
    return await table.does(player, "roll-relationships", rolled="6")


async def give_a_six(table, player, npc):
    roll = await roll_a_six(table, player, npc)
    await table.press(player, roll, "Give all")
    await until(lambda: "Give all" not in roll.text)


async def play_a_session(table):
    """Start one, let its time run out, and end it."""
    await table.does(table.gm, "session start", length="1h")
    await later(table.discord, HOUR)
    await table.does(table.gm, "session end")
