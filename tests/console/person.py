import asyncio

import pytest
from textual import events
from textual.keys import _character_to_key

PATIENCE = 20  # seconds


class Person:
    """Someone at the console, who types ahead without waiting for the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        """Named keys, or text in a list."""
        for key in (one for given in keys for one in (given[0] if isinstance(given, list) else [given])):
            is_character = len(key) == 1
            self.app.post_message(
                events.Key(_character_to_key(key) if is_character else key, key if is_character else None)
            )
        await self.wait()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.wait()

    async def wait(self):
        heard = asyncio.Event()
        self.app.call_later(heard.set)
        await heard.wait()
        for _ in range(2):
            await self.pilot.pause(0)
            await self.app.settle()
        await self.pilot.pause(0)

    async def sees_soon(self, text):
        for _ in range(PATIENCE * 20):
            if text in self.sees():
                return
            await asyncio.sleep(0.05)
        pytest.fail(f"{text!r} never appeared in:\n{self.sees()}")

    def sees(self, selector=None):
        """The text on screen, or in one widget."""
        screen = self.app.screen
        region = screen.query_one(selector).region if selector else screen.region
        strips = screen._compositor.render_strips()[region.y : region.bottom]
        return "\n".join(strip.crop(region.x, region.right).text for strip in strips)

    def highlighted(self):
        segments = (segment for strip in self.app.screen._compositor.render_strips() for segment in strip)
        return "".join(segment.text for segment in segments if segment.style and segment.style.underline)

    async def select(self, entry):
        self.app.browser.entries.list.go_to(-entry)
        await self.press("3", "2")
