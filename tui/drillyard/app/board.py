"""The campaign's screen: its pages, the keys that move among them, and the news beneath."""

from collections.abc import Callable

from drillyard.app import frame, hotkeys
from drillyard.app.actions import Actions
from drillyard.app.help import help_lines
from drillyard.app.ink import NOTICE, Line, block, key_hints, paragraph
from drillyard.app.layers.pager import Pager
from drillyard.app.layers.prompt import Prompt
from drillyard.app.layers.question import Question
from drillyard.app.pages.history import HistoryPage
from drillyard.app.pages.ledger import LedgerPage
from drillyard.app.pages.log import LogPage
from drillyard.app.pages.page import Page
from drillyard.app.pages.queue import QueuePage
from drillyard.app.pages.roster import RosterPage
from drillyard.app.pages.rules import RulesPage
from drillyard.app.seat import Seat
from drillyard.app.stage import Root, is_stop_key
from drillyard.base.errors import Refusal

PAGES: tuple[type[Page], ...] = (RosterPage, QueuePage, LogPage, LedgerPage, RulesPage, HistoryPage)
LEAST_PAGE_HEIGHT = 6
RECALLED_LINES = 50


class Board(Root):
    def __init__(self, seat: Seat, on_close: Callable[[], None] = lambda: None) -> None:
        self.seat, self.stage, self.on_close = seat, seat.stage, on_close
        self.pages = [kind(seat) for kind in PAGES if seat.actor.is_gm or kind is not HistoryPage]
        self.page = self.pages[PAGES.index(QueuePage if seat.view.campaign.queue() else RosterPage)]
        self.page.refresh()
        self.actions = Actions(seat, lambda: self.page)
        self.typed = [step.line for step in seat.view.book.steps.tail[-RECALLED_LINES:] if seat.actor.is_gm]
        self.last_key = ""
        seat.on_change = self._changed

    async def press(self, key: str) -> None:
        seat, page = self.seat, self.page
        repeated, self.last_key = key == self.last_key, key
        if key == "v" and seat.news.items:
            self.actions.read(seat.news.items[-1])
            return
        seat.news.turn_away()
        if key == "escape" and (warnings := seat.host.warnings_for(seat.actor)):
            seat.host.dismiss(seat.actor, warnings[0])
            return
        if await page.press(key):
            return
        if key in [str(number) for number in range(1, len(self.pages) + 1)]:
            self.page = self.pages[int(key) - 1]
            self.page.refresh()
        elif key == ":":
            self.stage.open(Prompt(seat, self.typed, self.actions.issue))
        elif key == "/":
            self.stage.open(
                Question(self.stage, "Filter", page.filter_hint, page.set_filter, page.filter, live=True)
            )
        elif key == "C":
            await self.actions.continue_run()
        elif key == "escape":
            if not page.filter:
                self.actions.offers_run = False
            page.set_filter("")
        elif key == "?":
            self.stage.open(Pager(self.stage, f"Help: {page.title}", lambda width: help_lines(page, width)))
        elif key == "q":
            if seat.actor.local and seat.host.sitters[1:] and not repeated:
                raise Refusal("Others are connected, and quitting ends their game. Press q again to quit.")
            self.stage.quit()
        else:
            await self._command_key(key)

    async def _command_key(self, key: str) -> None:
        acted = await self.actions.hotkey("e" if key == "enter" else key)
        if not acted and (len(key) == 1 or key == "enter"):
            name = {" ": "Space", "enter": "Enter"}.get(key, key)
            raise Refusal(f"{name} does nothing on this screen. ? lists the keys.")

    def _changed(self) -> None:
        self.actions.changed()
        self.page.refresh()

    def intercept(self, key: str) -> bool:
        self.seat.host.hurry()
        if self.seat.progress and is_stop_key(key):
            self.seat.stop()
            return True
        return False

    def refuse(self, message: str) -> bool:
        self.seat.news.refuse(message)
        return True

    def begin_frame(self) -> None:
        self.seat.begin_frame()

    def header(self, width: int) -> list[Line]:
        return [frame.header(self.seat, self.pages, self.page, width), *frame.company(self.seat, width)]

    def banner(self, width: int) -> list[Line]:
        return list(frame.banner(self.seat, self.actions.run if self.actions.offers_run else None, width))

    def draw(self, width: int, height: int) -> list[Line]:
        least = max(self.page.news_height, height // 5)
        news = self.seat.news.draw(width, min(least, height // 2), height - LEAST_PAGE_HEIGHT)
        return self._draw_page(width, height - len(news)) + news

    def draw_beneath(self, width: int, height: int) -> list[Line]:
        """News that came while the layer was open, such as the last of several rolls, stays in view."""
        fresh = self.seat.news.fresh and height >= LEAST_PAGE_HEIGHT
        news = self.seat.news.draw(width, 2, height // 2) if fresh else []
        return self._draw_page(width, height - len(news)) + news

    def _draw_page(self, width: int, height: int) -> list[Line]:
        if height < LEAST_PAGE_HEIGHT // 2:
            return block([], height)
        wanted = self.page.filter
        note = paragraph(f"Filter: {wanted}   (Esc clears it)", width, NOTICE)[:1] if wanted else []
        return note + block(self.page.draw(width, height - len(note)), height - len(note))

    def footer(self, width: int) -> Line:
        verbs, actor, scope = self.seat.host.game.verbs, self.seat.actor, self.page.scope
        general = dict(hotkeys.hints(verbs, actor, scope, general=True))
        first, later = ([(key, general[key]) for key in keys if key in general] for keys in ("dnuD", "PSR"))
        own, moves = hotkeys.hints(verbs, actor, scope, general=False), self.page.moves
        hints = [*first, *own[:2], *moves[:1], *own[2:3], *moves[1:], (":", "Command"), ("q", "Quit")]
        return key_hints([*hints, *own[3:], *later], width, [("?", "Help")])

    def close(self) -> None:
        self.seat.stopping = True
        self.seat.host.leave(self.seat)
        self.on_close()
