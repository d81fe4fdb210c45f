"""One user's stack of dialogs, and the queue that hands them the keys one at a time."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from drillyard.app.editor import Pasted
from drillyard.app.styled_text import BAD, Line, block, paragraph
from drillyard.base.errors import Refusal
from drillyard.session.changes import SeenChange

MOST_WAITING_KEYS = 2_000
FRAME_SECONDS = 0.05  # While more keys wait, frames are drawn no more often than this.
SMALLEST = (40, 12)
STOP_KEYS = ("escape", "ctrl+c")


def is_stop_key(key: str) -> bool:
    return key in STOP_KEYS and not isinstance(key, Pasted)


class Dialog(ABC):
    @abstractmethod
    async def press(self, key: str) -> None:
        """A refusal raised here is shown to the user."""

    @abstractmethod
    def draw(self, width: int, height: int) -> list[Line]:
        """At most `height` lines. The screen beneath shows in the room that is left."""

    @abstractmethod
    def footer(self, width: int) -> Line: ...

    def refuse(self, message: str) -> bool:
        """Show a refusal, or return False to leave that to the screen beneath."""
        return False

    def refresh(self, change: SeenChange) -> None:  # noqa: B027
        """The campaign has changed."""


class BaseScreen(Dialog):
    """A whole screen, at the bottom of the stack."""

    @abstractmethod
    def header(self, width: int) -> list[Line]: ...

    def begin_frame(self) -> None:
        """Called before anything of a frame is drawn."""

    def draw_beneath(self, width: int, height: int) -> list[Line]:
        return self.draw(width, height)

    def banner(self, width: int) -> list[Line]:
        """What must stay in view whichever dialog is open."""
        return []

    def intercept(self, key: str) -> bool:
        """See a key before it joins the queue, and return True to use it up."""
        return False

    def close(self) -> None:
        """The user has left it."""


class ScreenStack:
    def __init__(self, paint: Callable[[], None], leave: Callable[[], None]) -> None:
        self._leave = leave
        self.base: BaseScreen | None = None
        self.dialogs: list[Dialog] = []
        self.keys: asyncio.Queue[str] = asyncio.Queue(MOST_WAITING_KEYS)
        self.paint = paint
        self.endings: list[Callable[[], Awaitable[None]]] = []  # Awaited when the app ends.
        self.failure: Exception | None = None
        self._busy = False
        self._painted = 0.0

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A fault in one user's screen ends that screen, and reaches nobody else."""
        try:
            yield
        except Exception as failure:
            self.fail(failure)

    def fail(self, failure: Exception) -> None:
        self.failure = self.failure or failure
        self.quit()

    def quit(self) -> None:
        """The app takes a moment to end, and the keys that still wait must not act in it."""
        self.close()
        self._leave()

    def show(self, base: BaseScreen) -> None:
        self.close()
        self.base = base

    def close(self) -> None:
        base, self.base, self.dialogs = self.base, None, []
        if base:
            base.close()

    def open(self, dialog: Dialog) -> None:
        self.dialogs.append(dialog)

    def dismiss(self, dialog: Dialog) -> None:
        with suppress(ValueError):
            self.dialogs.remove(dialog)

    def redraw(self) -> None:
        """Paint now, unless a key is being handled, which ends by painting."""
        if not self._busy:
            self.paint()

    def press(self, key: str) -> None:
        if not (self.base and self.base.intercept(key)):
            with suppress(asyncio.QueueFull):
                self.keys.put_nowait(key)

    def drop_waiting_keys(self) -> None:
        while not self.keys.empty():
            self.keys.get_nowait()
            self.keys.task_done()

    def take_waiting_stop_key(self) -> bool:
        """If Escape is among the keys typed ahead, use it up, with the keys before it."""
        waiting = [self.keys.get_nowait() for _ in range(self.keys.qsize())]
        stop = next((index for index, key in enumerate(waiting) if is_stop_key(key)), None)
        for key in waiting if stop is None else waiting[stop + 1 :]:
            self.keys.put_nowait(key)
        for _ in waiting:
            self.keys.task_done()
        return stop is not None

    async def take_keys(self) -> None:
        while True:
            key = await self.keys.get()
            self._busy = True
            with self.guarded():
                await self._handle(key)
                self._busy = False
                if self.keys.empty() or time.monotonic() > self._painted + FRAME_SECONDS:
                    self.paint()
                    self._painted = time.monotonic()
            self.keys.task_done()
            await asyncio.sleep(0)  # A flood of keys must not keep other users, or the painter, waiting.

    async def _handle(self, key: str) -> None:
        if not (base := self.base):
            return
        top = self.dialogs[-1] if self.dialogs else base
        if isinstance(key, Pasted):
            if top is base:
                return
            key = Pasted(f"\n{key}\n")  # Never equal to the name of a key.
        elif key in ("ctrl+c", "ctrl+q"):
            key = "escape" if self.dialogs else "q"
        try:
            await top.press(key)
        except Refusal as refusal:
            if not (top in self.dialogs and top.refuse(str(refusal))):
                base.refuse(str(refusal))

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.base:
            return []
        if width < SMALLEST[0] or height < SMALLEST[1]:
            return block(paragraph("The window is too small. 80x24 fits everything.", width, BAD), height)
        self.base.begin_frame()
        top, banner = self.dialogs[-1] if self.dialogs else self.base, self.base.banner(width)[: height // 4]
        header = self.base.header(width)
        room = height - 1 - len(header) - len(banner)
        body = top.draw(width, room)[:room]
        if top is not self.base:
            body = block(self.base.draw_beneath(width, room - len(body)), room - len(body)) + body
        return [*header, *block(body, room), *banner, top.footer(width)]
