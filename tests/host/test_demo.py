import os
import re
import shutil
import sys
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import async_playwright, expect

from bot.host.demo.showing import staged
from cogs import COGS
from data.checking import examine
from data.database import open_database
from tests.support.table import Seen

PHONE = {"width": 400, "height": 850}
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
READY = "() => window.simcordPreview?.ready"

expect.set_options(timeout=20_000)


class Visitor:
    def __init__(self, page):
        self.page = page
        self.channel = page.locator("#channel-message-list")

    async def ready(self):
        """The page drops what is typed while it changes seats or waits for an answer."""
        await self.page.wait_for_function(READY)

    async def becomes(self, name):
        await self.ready()
        [seat] = await self.page.get_by_label("Viewing as").select_option(label=name)
        await self.page.wait_for_function("seat => simcordPreview.viewerId === seat", arg=seat)

    async def runs(self, command, choice=None):
        await self.ready()
        await self.page.locator("#channel-composer-input").press_sequentially(command)
        await self.page.get_by_role("option", name=command).first.click()
        if choice:
            await self.page.get_by_role("option", name=choice).click()
        await self.page.get_by_role("button", name="Send").click()

    async def sees(self, words):
        await expect(self.channel).to_contain_text(words)


@pytest.fixture
async def page():
    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("CI"), "CI needs chromium on its PATH"
        pytest.skip("needs chromium on the PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield await browser.new_page(viewport=PHONE)
        await browser.close()


async def test_a_visitor_withholds_a_die_reads_the_report_spends_the_die_and_is_reminded(machine, page):
    _, url = await machine.demo()
    await page.goto(url)
    visitor = Visitor(page)
    await visitor.ready()
    await page.get_by_role("button", name="Withhold 5 · Bishop Crake").click()
    await visitor.sees(re.compile("Withheld.{0,20}5️⃣ with Bishop Crake"))
    await expect(visitor.channel).not_to_contain_text("session 2 report")

    await visitor.becomes("GM")
    await visitor.sees(re.compile("session 2 report.*Wren: 6️⃣ with The Harbour Queen"))
    await expect(visitor.channel).not_to_contain_text("Wren: 5")
    await visitor.runs("/session end")
    await visitor.sees("Session 2 has ended")
    await visitor.runs("/session start")
    await visitor.sees("Session 3 begins")
    await expect(visitor.channel).not_to_contain_text("</")  # The page draws each clickable command.

    await visitor.becomes("Ana")
    await visitor.runs("/reserve spend")
    await visitor.sees(re.compile("Wren calls for aid.{0,20}5️⃣ with Bishop Crake"))
    await visitor.runs("/skip-ahead", "4 hours")
    await visitor.sees("Session 3: time is up")


async def test_the_story_uses_every_mechanic_and_ends_now_on_a_choice(tmp_path, faults_logged):
    async with open_database(tmp_path / "demo.db") as database, staged(database, COGS, empty=False) as stage:
        assert abs(stage.env.now() - datetime.now(UTC)) < timedelta(minutes=1)
        seen = Seen(stage.channel.history(viewer=stage.seats[1].member))
        assert seen[-1].labels[0].startswith("Withhold")
        assert "time is up" in seen
        kinds = {kind for (kind,) in await database.read("SELECT type FROM record")}
        assert kinds >= {"Relationship", "Standing", "Bond", "Chain", "Motivation"}
        stage.env.raise_errors()
    assert examine(database.path).faults == []


async def test_an_empty_demo_is_ready_for_a_campaign_of_your_own(tmp_path, faults_logged):
    async with open_database(tmp_path / "demo.db") as database, staged(database, COGS, empty=True) as stage:
        gm, ana, *_ = stage.seats
        assert Seen(stage.channel.history()).labels == ["Start a campaign here"]
        await gm.does("campaign create", name="Mine")
        assert "In your DMs" in Seen(stage.channel.history(viewer=gm.member))
        assert "In your DMs" not in Seen(stage.channel.history(viewer=ana.member))


async def test_a_port_in_use_gets_one_sentence(machine):
    outcome = await machine.run("demo", "--empty", "--no-browser", "--port", machine.discord.port)
    assert "is not free" in outcome.sentence


async def test_without_its_extra_the_demo_says_what_to_install(machine):
    script = "import sys; sys.modules['simcord'] = None; from bot.main import main; main()"
    assert "[demo]" in (await machine.run("demo", command=[sys.executable, "-c", script])).sentence
