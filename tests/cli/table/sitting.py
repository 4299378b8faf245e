"""Sitting at a table that Textual's pilot drives."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager

from cli.table.app import TableApp
from cli.table.terminal import Graphics

PATIENCE = 30


def piloted(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


class Seat:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        """After a moment's thought, as people do."""
        self.app.controls.session.clock.now += 1
        await self.pilot.press(*keys)

    async def say(self, line):
        self.app.entry.replace(line, *sorted(self.app.entry.selection))
        await self.press("enter")

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in " ".join(self.screen.split()) for text in texts))


@asynccontextmanager
async def sit(session, size=(80, 24), graphics=None, **options):
    async with TableApp(session, graphics or Graphics(), **options).run_test(size=size) as pilot:
        await pilot.pause()
        yield Seat(pilot)
