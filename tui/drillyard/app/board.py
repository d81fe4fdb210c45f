"""The campaign's screen: its pages, the keys that act on them, and the news beneath."""

from collections.abc import Callable

from drillyard.app import frame, hotkeys
from drillyard.app.help import help_lines
from drillyard.app.ink import NOTICE, PLAIN, Line, block, key_hints, paragraph
from drillyard.app.layers.form import FormLayer
from drillyard.app.layers.pager import Pager
from drillyard.app.layers.planner import Planner
from drillyard.app.layers.prompt import Prompt
from drillyard.app.layers.question import Question
from drillyard.app.news import Item
from drillyard.app.pages.history import HistoryPage
from drillyard.app.pages.ledger import LedgerPage
from drillyard.app.pages.log import LogPage
from drillyard.app.pages.page import Page
from drillyard.app.pages.queue import QueuePage
from drillyard.app.pages.roster import RosterPage
from drillyard.app.pages.rules import RulesPage
from drillyard.app.runs import Run, is_held_up
from drillyard.app.seat import Seat
from drillyard.app.stage import Root
from drillyard.campaign import journal, language
from drillyard.campaign.commands import days, table
from drillyard.campaign.commands.common import PARTY, SKILL
from drillyard.campaign.language import Command, Hotkey
from drillyard.campaign.reply import Reply
from drillyard.play import proposals
from drillyard.play.desk import try_out
from drillyard.play.forms import Form
from drillyard.play.permissions import authorise
from drillyard.rules.errors import Refusal

PAGES: tuple[type[Page], ...] = (RosterPage, QueuePage, LogPage, LedgerPage, RulesPage, HistoryPage)
ROLL_FIRST = "A roll waits. Press r to make it, or to leave it for later."
NEWS_LINES = 4  # A longer answer opens in the pager.
LEAST_PAGE_HEIGHT = 6
FOLLOWED_EVENTS = 50


class Board(Root):
    def __init__(self, seat: Seat, on_close: Callable[[], None] = lambda: None) -> None:
        self.seat, self.stage, self.on_close = seat, seat.stage, on_close
        self.pages = [kind(seat) for kind in PAGES if seat.actor.is_gm or kind is not HistoryPage]
        self.page = self.pages[bool(seat.view.campaign.queue())]
        self.page.refresh()
        self.typed = [step.line for step in seat.view.book.steps.tail[-50:] if seat.actor.is_gm]
        self.run: Run | None = None
        self.stops: dict[str, str] = {}  # As the GM last chose them.
        self.last_key = ""
        seat.on_change = self._changed

    async def press(self, key: str) -> None:
        seat, repeated, self.last_key = self.seat, key == self.last_key, key
        seat.news.fresh = False
        if await self.page.press(key):
            return
        if key in [str(number) for number in range(1, len(self.pages) + 1)]:
            self.page = self.pages[int(key) - 1]
            self.page.refresh()
        elif key == ":":
            self.stage.open(Prompt(seat, self.typed, self.issue))
        elif key == "/":
            page = self.page
            self.stage.open(
                Question(self.stage, "Filter", page.filter_hint, page.set_filter, page.filter, live=True)
            )
        elif key == "C" and self.run:
            if is_held_up(seat.view):
                raise Refusal(ROLL_FIRST)
            await self.issue(self.run.rest)
        elif key == "escape":
            self.run = self.run if self.page.filter else None
            self.page.set_filter("")
        elif key == "?":
            self.stage.open(
                Pager(self.stage, f"Help: {self.page.title}", lambda width: help_lines(self.page, width))
            )
        elif key == "v" and seat.news.items:
            self._read(seat.news.items[-1])
        elif key == "q":
            if seat.actor.local and seat.host.sitters[1:] and not repeated:
                raise Refusal(
                    "Others are connected, and quitting ends their game too. Press q again to quit."
                )
            self.stage.leave()
        else:
            await self._hotkey("e" if key == "enter" else key)

    def _read(self, item: Item) -> None:
        self.stage.open(Pager(self.stage, item.title, lambda width: item.lines(width, 10**6)))

    async def _hotkey(self, key: str) -> None:
        verbs, actor = self.seat.host.game.verbs, self.seat.actor
        found = [
            (hotkey, command)
            for hotkey, command in hotkeys.bound(verbs, self.page.scope)
            if hotkey.key == key
        ]
        if not found:
            if len(key) == 1:
                raise Refusal(
                    f"{'Space' if key == ' ' else key} does nothing on this screen. ? lists the keys."
                )
            return
        lines = [(hotkey, command.line(self._texts(hotkey, command))) for hotkey, command in found]
        hotkey, line = next((pair for pair in lines if not lines[1:] or self._can_act(pair[1])), lines[0])
        authorise(actor, line)
        if not hotkey.at_once:
            self._open_form(line, hotkey.focus)
        elif any(param.required and param not in line.given for param in line.command.names):
            raise Refusal(f"{hotkey.label} needs a row to act on.")
        elif line.command is days.advance and is_held_up(self.seat.view):
            raise Refusal(ROLL_FIRST)
        else:
            await self.issue(line)

    def _texts(self, hotkey: Hotkey, command: Command) -> dict[str, str]:
        texts = hotkeys.texts_for(command, hotkey, self.page.selection())
        if command is table.rolled:
            if not (rolls := frame.rolls_to_answer(self.seat)):
                raise Refusal("No roll waits for you. R makes a free roll.")
            named = [
                {PARTY.key: self.seat.view.campaign.name_of(r.roller), SKILL.key: r.skill} for r in rolls
            ]
            return texts if texts in named else named[0]
        if proposals.NUMBER in command.names and (waiting := self.seat.view.proposals()):
            texts[proposals.NUMBER.key] = str(
                waiting[0].number
            )  # The one in view, whatever happens meanwhile.
        if command is days.advance and not hotkey.at_once:
            texts |= self.stops
        return texts

    def _can_act(self, line: language.Line) -> bool:
        try:
            try_out(self.seat.view.book, self.seat.actor, line)
        except Refusal:
            return False
        return True

    def _open_form(self, line: language.Line, focus: str = "") -> None:
        form = Form(line.command, line.given.texts, self.seat.view)
        focus = focus or (days.SPAN.key if line.command is days.advance else "")
        self.stage.open(FormLayer(self.stage, self.seat, form, self.issue, focus))

    async def issue(self, line: language.Line) -> None:
        """The one way in which a key, a form or the prompt acts."""
        seat = self.seat
        if line.command.verb == "plan":
            language.check_keys(line)
            self.stage.open(Planner(seat, line.given, self.issue))
            return
        reply = await seat.issue(line)
        said = list(reply.lines)
        if len(said) > NEWS_LINES and not reply.events:
            self._read(Item(str(line), [(text, NOTICE if reply.failed else PLAIN) for text in said]))
        else:
            seat.news.answer(seat.view, reply)
        if line.command is days.advance:
            self._note_run(line, reply)
        elif reply.events and (latest := journal.latest(seat.view, reply.events[-FOLLOWED_EVENTS:], 1)):
            self.page.follow(latest[0])
        if self.run and self.run.is_over(seat.view):
            seat.news.sum_up(seat.view, self.run.since, reply)
            self.run = None

    def _note_run(self, line: language.Line, reply: Reply) -> None:
        if line.given.texts and not (self.run and line.given.texts == self.run.rest.given.texts):
            self.run = Run.of(line, reply, self.seat.view)
        if days.STOP in line.given:
            self.stops = {days.STOP.key: line.given.texts[days.STOP.key]}

    def _changed(self) -> None:
        if self.run and self.seat.view.day <= self.run.since.day:
            self.run = None  # It was undone.
        self.page.refresh()

    def intercept(self, key: str) -> bool:
        self.seat.host.hurry()
        if self.seat.progress and key in ("escape", "ctrl+c"):
            self.seat.stopping = True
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
        return list(frame.banner(self.seat, self.run, width))

    def draw(self, width: int, height: int) -> list[Line]:
        least = max(self.page.news_height, height // 5)
        news = self.seat.news.draw(width, min(least, height // 2), height - LEAST_PAGE_HEIGHT)
        return self.draw_beneath(width, height - len(news)) + news

    def draw_beneath(self, width: int, height: int) -> list[Line]:
        if height < LEAST_PAGE_HEIGHT // 2:
            return block([], height)
        note = paragraph(f"Filter: {self.page.filter}   (Esc clears it)", width, NOTICE)[:1] * bool(
            self.page.filter
        )
        return note + block(self.page.draw(width, height - len(note)), height - len(note))

    def footer(self, width: int) -> Line:
        verbs, actor, scope = self.seat.host.game.verbs, self.seat.actor, self.page.scope
        general = dict(hotkeys.hints(verbs, actor, scope, general=True))
        first, later = ([(key, general[key]) for key in keys if key in general] for keys in ("dnu", "DPR"))
        own = hotkeys.hints(verbs, actor, scope, general=False)
        hints = [*first, *later[:1], *own[:3], *self.page.own_keys, (":", "Command"), ("q", "Quit")]
        return key_hints([*hints, *own[3:], *later[1:]], width, [("?", "Help")])

    def close(self) -> None:
        self.seat.stopping = True
        self.seat.host.leave(self.seat)
        self.on_close()
