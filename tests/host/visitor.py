"""Someone who opens the demo on a phone."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

CHROMIUM = shutil.which("chromium")
PHONE = {"width": 390, "height": 844}
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
READY = "() => window.simcordPreview?.ready"

expect.set_options(timeout=30_000)


@asynccontextmanager
async def visiting(url, viewport=PHONE, **options):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page = await browser.new_page(viewport=viewport, **options)
        await page.goto(url)
        yield Visitor(page)
        await browser.close()


class Visitor:
    def __init__(self, page):
        self.page = page
        self.channel = page.locator("#channel-message-list")

    def message(self, words):
        """The newest that has them."""
        return self.channel.locator("article").filter(has_text=words).last

    async def ready(self):
        """The page drops what is typed while it changes seats or waits for an answer."""
        await self.page.wait_for_function(READY)

    async def becomes(self, name):
        await self.ready()
        [seat] = await self.page.get_by_label("Viewing as", exact=True).select_option(label=name)
        await self.page.wait_for_function("seat => simcordPreview.viewerId === seat", arg=seat)

    async def runs(self, command, choice=None):
        await self.ready()
        await self.page.locator("#channel-composer-input").press_sequentially(command)
        await self.page.get_by_role("option", name=command).first.click()
        if choice:
            await self.page.get_by_role("option", name=choice).click()
        await self.page.get_by_role("button", name="Send").click()

    async def presses(self, label):
        """Press a button that is on the screen, with no scrolling."""
        button = self.channel.get_by_role("button", name=label).last
        await expect(button).to_be_in_viewport(ratio=0.9)
        await self.ready()
        await button.click()

    async def sees(self, words):
        """A message with these words is on the screen, with no scrolling."""
        await expect(self.message(words)).to_be_in_viewport()
