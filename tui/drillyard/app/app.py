"""The Textual app: it passes keys to a stack, and paints what the stack draws."""

from collections.abc import Callable
from contextvars import copy_context
from typing import Any

from textual import events
from textual.app import App, ComposeResult

from drillyard.app.editor import LONGEST_TEXT, Pasted
from drillyard.app.line_widget import LineWidget
from drillyard.app.screen_stack import BaseScreen, ScreenStack


class Drillyard(App[None]):
    TITLE = "Drillyard"
    ENABLE_COMMAND_PALETTE = False  # It can write screenshots to the disk of whoever serves.

    def __init__(self, first_screen: Callable[[ScreenStack], BaseScreen], **options: Any) -> None:
        super().__init__(ansi_color=True, **options)
        self.line_widget = LineWidget()
        self.stack = ScreenStack(self._paint, lambda: self._as_itself(self.exit))
        self._own_context = copy_context()
        self._first_screen = first_screen

    def compose(self) -> ComposeResult:
        yield self.line_widget

    def on_mount(self) -> None:
        self._own_context = copy_context()
        with self.stack.guarded():
            self.stack.show(self._first_screen(self.stack))
            self._paint()
        self.run_worker(self.stack.take_keys())

    async def on_unmount(self) -> None:
        await self.shut_down()

    async def shut_down(self) -> None:
        self.stack.close()
        while self.stack.endings:
            await self.stack.endings.pop()()

    def on_resize(self, event: events.Resize) -> None:
        with self.stack.guarded():
            self.line_widget.show(self.stack.draw(*event.size))

    def _paint(self) -> None:
        self._as_itself(lambda: self.line_widget.show(self.stack.draw(*self.size)))

    def _as_itself(self, action: Callable[[], None]) -> None:
        """Textual finds "the" app by context, and another user's command may be what calls this one."""
        self._own_context.copy().run(action)

    def take_input(self, event: events.Key | events.Paste) -> None:
        if isinstance(event, events.Paste):
            self.stack.press(Pasted(event.text[:LONGEST_TEXT]))
        else:
            self.stack.press(event.character if event.is_printable and event.character else event.key)

    async def on_event(self, event: events.Event) -> None:
        # Keys skip Textual's focus chain, in which those typed ahead can reach a widget that has just closed.
        if isinstance(event, events.Key | events.Paste):
            self.take_input(event)
        else:
            await super().on_event(event)
