"""`bondkeeper doctor`: checks this machine and then Discord, a line each. It is safe beside a running bot."""

from collections.abc import Sequence

from bot.cog import Cog
from bot.host.doctor.discord_side import check_discord
from bot.host.doctor.machine import CanDraw, check_machine
from bot.host.doctor.report import Report
from bot.host.errors import HostError
from bot.host.settings import Settings


async def doctor(settings: Settings, cogs: Sequence[type[Cog]], can_draw: CanDraw, channel: int | None) -> None:
    report = Report()
    places = await check_machine(report, settings.database, can_draw)
    await check_discord(report, settings, cogs, places, channel)
    if report.faults:
        raise HostError(f"Faults found: {report.faults}.")
    print("No faults found.")
