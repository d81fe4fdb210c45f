"""The campaign's screen: its pages, the keys that move among them, and the news beneath."""

from collections.abc import Callable

from drillyard.app import header_and_banner, hotkeys
from drillyard.app.actions import Actions
from drillyard.app.context import ScreenContext
from drillyard.app.dialogs.pager import Pager
from drillyard.app.dialogs.prompt import Prompt
from drillyard.app.dialogs.question import Question
from drillyard.app.help import help_lines
from drillyard.app.pages.history import HistoryPage
from drillyard.app.pages.ledger import LedgerPage
from drillyard.app.pages.log import LogPage
from drillyard.app.pages.page import Page
from drillyard.app.pages.queue import QueuePage
from drillyard.app.pages.roster import RosterPage
from drillyard.app.pages.rules import RulesPage
from drillyard.app.screen_stack import BaseScreen, is_stop_key
from drillyard.app.styled_text import NOTICE, Line, block, key_hints, paragraph
from drillyard.base.errors import Refusal
from drillyard.session.changes import SeenChange

PAGES: tuple[type[Page], ...] = (RosterPage, QueuePage, LogPage, LedgerPage, RulesPage, HistoryPage)
LEAST_PAGE_HEIGHT = 6
RECALLED_LINES = 50


class CampaignScreen(BaseScreen):
    def __init__(self, context: ScreenContext, on_close: Callable[[], None] = lambda: None) -> None:
        self.context, self.stack, self.on_close = context, context.stack, on_close
        self.pages = [
            kind(context) for kind in PAGES if context.session.actor.is_gm or kind is not HistoryPage
        ]
        self.page = self.pages[PAGES.index(QueuePage if context.session.view.queue.ids() else RosterPage)]
        self.page.refresh()
        self.actions = Actions(context, lambda: self.page)
        self.typed = context.session.view.steps.recent_lines(RECALLED_LINES)
        self.last_key = ""
        context.on_change = self._changed

    async def press(self, key: str) -> None:
        context, page = self.context, self.page
        repeated, self.last_key = key == self.last_key, key
        if key == "v" and context.news.items:
            self.actions.read(context.news.items[-1])
            return
        context.news.turn_away()
        if key == "escape" and (warnings := context.session.warnings):
            context.session.dismiss(warnings[0])
            return
        if await page.press(key):
            return
        if key in [str(number) for number in range(1, len(self.pages) + 1)]:
            self.page = self.pages[int(key) - 1]
            self.page.refresh()
        elif key == ":":
            self.stack.open(Prompt(context, self.typed, self.actions.issue))
        elif key == "/":
            self.stack.open(
                Question(self.stack, "Filter", page.filter_hint, page.set_filter, page.filter, live=True)
            )
        elif key == "C":
            await self.actions.continue_run()
        elif key == "escape":
            if not page.filter:
                self.actions.offers_run = False
            page.set_filter("")
        elif key == "?":
            self.stack.open(Pager(self.stack, f"Help: {page.title}", lambda width: help_lines(page, width)))
        elif key == "q":
            if context.session.actor.local and context.session.present[1:] and not repeated:
                raise Refusal("Others are connected, and quitting ends their game. Press q again to quit.")
            self.stack.quit()
        else:
            await self._command_key(key)

    async def _command_key(self, key: str) -> None:
        acted = await self.actions.hotkey("e" if key == "enter" else key)
        if not acted and (len(key) == 1 or key == "enter"):
            name = {" ": "Space", "enter": "Enter"}.get(key, key)
            raise Refusal(f"{name} does nothing on this screen. ? lists the keys.")

    def _changed(self, change: SeenChange) -> None:
        if change.is_visible:
            self.page.refresh()
        else:
            self.page.refresh_in_place()

    def intercept(self, key: str) -> bool:
        self.context.session.note_key_press()
        if self.context.session.progress and is_stop_key(key):
            self.context.session.stop()
            self.stack.drop_waiting_keys()  # They counted on the job's result.
            return True
        return False

    def refuse(self, message: str) -> bool:
        self.context.news.refuse(message)
        return True

    def begin_frame(self) -> None:
        self.context.session.idle_work.begin_frame()

    def header(self, width: int) -> list[Line]:
        return [
            header_and_banner.header(self.context, self.pages, self.page, width),
            *header_and_banner.company(self.context, width),
        ]

    def banner(self, width: int) -> list[Line]:
        return list(
            header_and_banner.banner(
                self.context, self.context.session.run if self.actions.offers_run else None, width
            )
        )

    def draw(self, width: int, height: int) -> list[Line]:
        least = max(self.page.news_height, height // 5)
        news = self.context.news.draw(width, min(least, height // 2), height - LEAST_PAGE_HEIGHT)
        return self._draw_page(width, height - len(news)) + news

    def draw_beneath(self, width: int, height: int) -> list[Line]:
        """News that came while the dialog was open, such as the last of several rolls, stays in view."""
        fresh = self.context.news.fresh and height >= LEAST_PAGE_HEIGHT
        news = self.context.news.draw(width, 2, height // 2) if fresh else []
        return self._draw_page(width, height - len(news)) + news

    def _draw_page(self, width: int, height: int) -> list[Line]:
        if height < LEAST_PAGE_HEIGHT // 2:
            return block([], height)
        wanted = self.page.filter
        note = paragraph(f"Filter: {wanted}   (Esc clears it)", width, NOTICE)[:1] if wanted else []
        return note + block(self.page.draw(width, height - len(note)), height - len(note))

    def footer(self, width: int) -> Line:
        verbs, scope = self.context.session.offered_verbs, self.page.scope
        general = dict(hotkeys.hints(verbs, scope, general=True))
        first, later = ([(key, general[key]) for key in keys if key in general] for keys in ("dnuD", "PSR"))
        own, moves = hotkeys.hints(verbs, scope, general=False), self.page.moves
        hints = [*first, *own[:2], *moves[:1], *own[2:3], *moves[1:], (":", "Command"), ("q", "Quit")]
        return key_hints([*hints, *own[3:], *later], width, [("?", "Help")])

    def close(self) -> None:
        self.context.session.close()
        self.on_close()
