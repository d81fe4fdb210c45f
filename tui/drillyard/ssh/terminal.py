"""An app on a remote terminal. The two private parts of Textual that remote play needs are used only here."""

import asyncio
import io
import sys
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterable

from rich.console import Console
from textual import events
from textual._xterm_parser import XTermParser
from textual.constants import ESCAPE_DELAY
from textual.driver import Driver
from textual.filter import NoColor
from textual.geometry import Size
from textual.widget import Widget

from drillyard.app.app import Drillyard
from drillyard.app.stage import Root, Stage
from drillyard.ssh import limits

# The other screen, no cursor, no wrapping, and marked pastes; then all of it back.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
RESTORE = "\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h"
PASTE_MARKS = "\x1b[200~\x1b[201~"


class RemoteApp(Drillyard):
    def __init__(
        self, first_screen: Callable[[Stage], Root], send: Callable[[str], None], *, colour: bool
    ) -> None:
        super().__init__(first_screen, driver_class=ChannelDriver)
        self.send = send
        self._painted: list[Widget] = []
        self.canvas.filters = [] if colour else [NoColor()]
        # Neither the server's terminal nor its environment has any say in a client's screen.
        self.console = Console(
            file=io.StringIO(),
            color_system="standard",
            force_terminal=True,
            legacy_windows=False,
            no_color=False,
            markup=False,
        )
        self.error_console = Console(file=io.StringIO())
        # Apps end in any order, so none may redirect the process's own output.
        self._capture_stdout, self._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]

    async def play(self, size: tuple[int, int]) -> None:
        try:
            await self.run_async(mouse=False, size=size)
        finally:
            self.stage.close()
            self._as_itself(self._drop_painted_lines)

    def _drop_painted_lines(self) -> None:
        """A cache in Textual would keep them after the app has ended: 135 kB for each connection."""
        for widget in self._painted:
            widget.refresh()

    def on_mount(self) -> None:
        self._painted = [self.canvas, self.screen]

    def resize(self, columns: int, rows: int) -> None:
        self.post_message(events.Resize(Size(columns, rows), Size(columns, rows)))


class ChannelDriver(Driver):
    def write(self, data: str) -> None:
        assert isinstance(self._app, RemoteApp)
        self._app.send(data)

    def start_application_mode(self) -> None:
        self.write(ENTER)

    def disable_input(self) -> None:
        """Input comes from the connection, and ends with it."""

    def stop_application_mode(self) -> None:
        """The connection restores the terminal, also after a crash."""


class Keyboard:
    """Turns a client's bytes into keys and pastes, and drops every other kind of input."""

    def __init__(
        self, press: Callable[[events.Key | events.Paste], None], give_up: Callable[[str], None]
    ) -> None:
        self.press, self.give_up = press, give_up
        self._undigested = 0  # Bytes since the last whole key or paste.
        self._parser = XTermParser()
        self._decode = getincrementaldecoder("utf-8")("replace").decode
        self._tick: asyncio.TimerHandle | None = None

    def feed(self, data: bytes) -> None:
        self.close()
        self._undigested += len(data)
        if text := self._decode(data):
            self._pass_on(self._parser.feed(text))
        if self._undigested > limits.LONGEST_PASTE + len(PASTE_MARKS):  # The parser would hold all of it.
            self._refuse_paste()
        elif self._undigested or b"\x1b" in data:  # Only a pause tells Escape from the start of a sequence.
            self._tick = asyncio.get_running_loop().call_later(ESCAPE_DELAY + 0.005, self._on_pause)

    def _on_pause(self) -> None:
        self._pass_on(self._parser.tick())

    def _pass_on(self, parsed: Iterable[object]) -> None:
        try:
            messages = list(parsed)
        except Exception:  # The parser cannot go on after a fault.
            self.give_up("Your terminal sent something that is not a key. Nothing is lost; connect again.")
            return
        for message in messages:
            self._undigested = 0
            if isinstance(message, events.Paste) and len(message.text.encode()) > limits.LONGEST_PASTE:
                self._refuse_paste()
            elif isinstance(message, events.Key | events.Paste):
                self.press(message)

    def _refuse_paste(self) -> None:
        self.give_up(f"A paste is at most {limits.LONGEST_PASTE:,} bytes.")

    def close(self) -> None:
        if self._tick:
            self._tick.cancel()
