"""The app under Textual's pilot, driven by keys and read as text."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from drillyard.app.launch import Guest, local_app
from drillyard.session.open_campaign import OpenCampaign
from drillyard.shell.main import ALL_VERBS
from drillyard.ssh.serving import ServeVerb

PATIENCE_SECONDS = 20


class Screen:
    def __init__(self, pilot, campaign):
        self.game = campaign  # Named as in `Table`. None if the app opened on the picker.
        self.pilot = pilot
        self.app = pilot.app

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    def type_ahead(self, text):
        """Keys that arrive faster than the app can take them. Tab and newline are the keys Tab and Enter."""
        for sign in text:
            key = {"\t": "tab", "\n": "enter", "\x1b": "escape"}.get(sign, sign)
            self.app.post_message(events.Key(key, sign))

    async def type(self, text):
        self.type_ahead(text)
        await self.settle()

    async def settle(self):
        """Wait until each key is handled, and idle work such as forecasts is done."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while self.app.message_queue_size:
                await asyncio.sleep(0)
            await asyncio.sleep(0)
            await self.app.stack.keys.join()
            while self.session and self.session.idle_work.is_pending:
                await asyncio.sleep(0.005)
        assert self.app.stack.failure is None

    async def until(self, text):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while text not in self.prose:
                await asyncio.sleep(0.01)

    @property
    def session(self):
        """None on the picker."""
        context = getattr(self.app.stack.base, "context", None)
        return context and context.session

    @property
    def lines(self):
        return [self.app.line_widget.render_line(y).text.rstrip() for y in range(self.app.size.height)]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prose(self):
        """The screen with its wrapping undone."""
        return " ".join(self.text.split())

    @property
    def selected(self):
        return " ".join([line for line in self.lines if "▶" in line][-1].partition("▶")[2].split())


@asynccontextmanager
async def opened(table=None, size=(80, 24), guest=None):
    """The app on a table's campaign, opened afresh, or on the picker."""
    campaign = OpenCampaign.open(table.game.folder.path, ALL_VERBS) if table else None
    app = local_app(campaign, ALL_VERBS, ServeVerb, guest and Guest(guest, None))
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        await (screen := Screen(pilot, campaign)).settle()
        yield screen
    if app.stack.failure:
        raise app.stack.failure
