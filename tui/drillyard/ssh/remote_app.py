"""The app on a remote terminal. It sets private attributes of Textual's, which nothing else does."""

import io
import sys
from collections.abc import Callable

from rich.console import Console
from textual import events
from textual.driver import Driver
from textual.filter import NoColor
from textual.geometry import Size
from textual.widget import Widget

from drillyard.app.app import Drillyard
from drillyard.app.screen_stack import BaseScreen, ScreenStack

# The other screen, no cursor, no wrapping, and marked pastes; then all of it back.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
RESTORE = "\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h"


class RemoteApp(Drillyard):
    """Neither the server's terminal nor its environment has any say in what it sends."""

    def __init__(
        self, first_screen: Callable[[ScreenStack], BaseScreen], send: Callable[[str], None], *, colour: bool
    ) -> None:
        super().__init__(first_screen, driver_class=ChannelDriver)
        self.send = send
        self._painted: list[Widget] = []
        self.line_widget.filters = [] if colour else [NoColor()]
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
        self._capture_stdout = sys.stdout  # type: ignore[assignment]
        self._capture_stderr = sys.stderr  # type: ignore[assignment]

    async def run_until_closed(self, size: tuple[int, int]) -> None:
        try:
            await self.run_async(mouse=False, size=size)
        finally:
            self.stack.close()
            self._as_itself(self._drop_painted_lines)

    def _drop_painted_lines(self) -> None:
        """A cache in Textual would keep them after the app has ended: 135 kB for each connection."""
        for widget in self._painted:
            widget.refresh()

    def on_mount(self) -> None:
        self._painted = [self.line_widget, self.screen]

    def resize(self, columns: int, rows: int) -> None:
        size = Size(columns, rows)
        self.post_message(events.Resize(size, size))


class ChannelDriver(Driver):
    """Writes to the connection instead of this process's terminal."""

    def write(self, data: str) -> None:
        assert isinstance(self._app, RemoteApp)
        self._app.send(data)

    def start_application_mode(self) -> None:
        self.write(ENTER)

    def disable_input(self) -> None:
        """Input comes from the connection, and ends with it."""

    def stop_application_mode(self) -> None:
        """The connection restores the terminal, also after a crash."""
