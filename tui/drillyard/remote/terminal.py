"""An app on a remote terminal. The two private parts of Textual that remote play needs are used only here."""

import asyncio
import io
import sys
from codecs import getincrementaldecoder
from collections.abc import Callable, Sequence

from rich.console import Console
from textual import events
from textual._xterm_parser import XTermParser
from textual.constants import ESCAPE_DELAY
from textual.driver import Driver
from textual.filter import NoColor
from textual.geometry import Size

from drillyard.app.app import Drillyard
from drillyard.app.stage import Root, Stage

# The other screen, no cursor, no wrapping, and marked pastes; then all of it back.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
RESTORE = "\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h"


class RemoteApp(Drillyard):
    def __init__(
        self, first_screen: Callable[[Stage], Root], send: Callable[[str], None], *, colour: bool
    ) -> None:
        super().__init__(first_screen, driver_class=ChannelDriver)
        self.send = send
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

    def __init__(self, press: Callable[[events.Key | events.Paste], None]) -> None:
        self.press = press
        self.undigested = 0  # Bytes since the last whole key or paste.
        self._parser = XTermParser()
        self._decode = getincrementaldecoder("utf-8")("replace").decode
        self._tick: asyncio.TimerHandle | None = None

    def feed(self, data: bytes) -> None:
        self.undigested += len(data)
        if text := self._decode(data):
            self._pass_on(list(self._parser.feed(text)))
        self.close()
        if self.undigested or b"\x1b" in data:  # Only a pause tells Escape from the start of a sequence.
            self._tick = asyncio.get_running_loop().call_later(ESCAPE_DELAY + 0.005, self._on_pause)

    def _on_pause(self) -> None:
        self._pass_on(list(self._parser.tick()))

    def _pass_on(self, messages: Sequence[object]) -> None:
        for message in messages:
            self.undigested = 0
            if isinstance(message, events.Key | events.Paste):
                self.press(message)

    def close(self) -> None:
        if self._tick:
            self._tick.cancel()
