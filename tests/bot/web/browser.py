"""The system's Chromium, and screenshots of the page.

Take one with `python -m tests.bot.web.browser URL FILE.png [phone] [light]`.
"""

import asyncio
import shutil
import sys
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
PROJECTOR, PHONE = {"width": 1920, "height": 1080}, {"width": 360, "height": 740}
_QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@asynccontextmanager
async def chromium():
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET) as browser,
    ):
        yield browser


async def screenshot(url, file, *options):
    async with chromium() as browser:
        page = await browser.new_page(
            viewport=PHONE if "phone" in options else PROJECTOR,
            color_scheme="light" if "light" in options else "dark",
            timezone_id="UTC",
        )
        await page.goto(url)
        await page.screenshot(path=file)


if __name__ == "__main__":
    asyncio.run(screenshot(*sys.argv[1:]))
