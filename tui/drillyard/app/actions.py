"""From a key, a form or the prompt to a command, and from its reply to the screen."""

import sys
from collections.abc import Callable
from pathlib import Path

from drillyard.app import frame, hotkeys
from drillyard.app.ink import NOTICE, PLAIN
from drillyard.app.layers.form import FormLayer
from drillyard.app.layers.pager import Pager
from drillyard.app.layers.planner import Planner
from drillyard.app.news import Item
from drillyard.app.pages.page import Page
from drillyard.app.runs import Run, is_held_up
from drillyard.app.seat import Seat
from drillyard.campaign import journal, reports
from drillyard.campaign.commands import days, rulings, table
from drillyard.commands.parameters import PARTY, SKILL
from drillyard.campaign.language import Command, Hotkey, Line, check_keys
from drillyard.commands.reply import Reply
from drillyard.views.campaign_view import CampaignView
from drillyard.exchange.commands import FILES, import_
from drillyard.play import proposals
from drillyard.commands.transaction import try_out
from drillyard.session.forms import Form
from drillyard.commands.permissions import authorise
from drillyard.base.errors import Refusal
from drillyard.rules.rolls import DueRoll

NEWS_LINES = 4  # A longer answer opens in the pager.
FOLLOWED_EVENTS = 50
Texts = dict[str, str]


class Actions:
    def __init__(self, seat: Seat, page: Callable[[], Page]) -> None:
        self.seat, self.stage, self.page = seat, seat.stage, page
        self.run: Run | None = None
        self.offers_run = True  # Escape hides the offer, but the run can still be continued.
        self.first_day = seat.view.day
        self.remembered: dict[str, Texts] = {}  # What a verb's form starts from next time.

    async def hotkey(self, key: str) -> bool:
        """False if no command has this key here."""
        if not (meant := self._meaning_of(key)):
            return False
        hotkey, line = meant
        authorise(self.seat.actor, line)
        if not hotkey.at_once:
            form = Form(line.command, line.given.texts, self.seat.view)
            self.stage.open(FormLayer(self.stage, self.seat, form, self._submit, hotkey.focus))
        elif any(param.required and param not in line.given for param in line.command.names):
            raise Refusal(f"{hotkey.label} needs a row to act on.")
        else:
            await self._press(line)
        return True

    def _meaning_of(self, key: str) -> tuple[Hotkey, Line] | None:
        bound = hotkeys.bound(self.seat.host.game.verbs, self.page().scope)
        meanings = [
            (each, command.line(self._texts(each, command))) for each, command in bound if each.key == key
        ]
        if len(meanings) > 1:  # Commands share a key only if at most one can act, as with pause and resume.
            meanings = [(each, line) for each, line in meanings if self._can_act(line)] or meanings
        return meanings[0] if meanings else None

    async def continue_run(self) -> None:
        if not self.run:
            raise Refusal("There is no run of days to continue. D starts one.")
        await self._press(self.run.rest)

    async def _press(self, line: Line) -> None:
        if line.command is days.advance and is_held_up(self.seat.view):
            raise Refusal("A roll waits. Press r to make it, or to leave it for later.")
        await self.issue(line)

    async def _submit(self, line: Line) -> None:
        await self.issue(line)
        if line.command is table.rolled and any(not roll.left for roll in frame.rolls_to_answer(self.seat)):
            await self.hotkey(table.rolled.hotkeys[0].key)  # Or the next total would be taken for keys.

    def _texts(self, hotkey: Hotkey, command: Command) -> Texts:
        view, texts = self.seat.view, hotkeys.texts_for(command, hotkey, self.page().selection())
        if command is table.rolled:
            return _one_of(
                view, frame.rolls_to_answer(self.seat), texts, "No roll waits for you. R makes a free roll."
            )
        if command is rulings.reroll and view.actor.is_gm:
            if self.page().scope == "log" and SKILL.key in texts:
                return texts
            return _one_of(
                view,
                view.replaceable_rolls(),
                texts,
                "No roll of today can be replaced. 6 undoes to any step.",
            )
        if proposals.NUMBER in command.names and (waiting := view.proposals()):
            return {proposals.NUMBER.key: str(waiting[0].number)}  # The one in view, whatever happens next.
        if command is reports.digest and self.first_day < view.day:
            return {reports.SINCE.key: str(self.first_day)}
        return texts if hotkey.at_once else texts | self.remembered.get(command.verb, {})

    def _can_act(self, line: Line) -> bool:
        try:
            try_out(self.seat.view.book, self.seat.actor, line)
        except Refusal:
            return False
        return True

    async def issue(self, line: Line) -> None:
        """The one way in which a key, a form or the prompt acts."""
        seat = self.seat
        if line.command.verb == "plan":
            check_keys(line)
            self.stage.open(Planner(seat, line.given, self.issue))
            return
        reply = await seat.issue(line)
        said = list(reply.lines)
        if reply.shown_once or (len(said) > NEWS_LINES and not reply.events):
            self.read(Item(str(line), [(text, NOTICE if reply.failed else PLAIN) for text in said]))
        else:
            seat.news.answer(seat.view, reply)
        self._remember(line, reply)
        if not reply.since and (latest := journal.latest(seat.view, reply.events[-FOLLOWED_EVENTS:], 1)):
            self.page().follow(latest[0])
        if self.run and self.run.is_over(seat.view):
            seat.news.sum_up(seat.view, self.run.since, reply)
            self.run = None

    def _remember(self, line: Line, reply: Reply) -> None:
        texts = line.given.texts
        if line.command is days.advance and texts:
            self.offers_run = True
            if not (self.run and texts == self.run.rest.given.texts):
                self.run = Run.of(line, reply, self.seat.view)
            if days.STOP in line.given:
                self.remembered[days.advance.verb] = {days.STOP.key: texts[days.STOP.key]}
        elif line.command is import_ and (folder := Path(texts[FILES.key].split("\n")[0]).parent).name:
            self.remembered[import_.verb] = {FILES.key: f"{folder.as_posix()}/"}

    def read(self, item: Item) -> None:
        self.stage.open(Pager(self.stage, item.title, lambda width: item.lines(width, sys.maxsize)))

    def changed(self) -> None:
        if self.run and self.seat.view.day <= self.run.since.day:
            self.run = None  # It was undone.


def _one_of(view: CampaignView, rolls: list[DueRoll], selected: Texts, otherwise: str) -> Texts:
    """The names of the first of these rolls that the selected row could mean, or else of the first."""
    if not rolls:
        raise Refusal(otherwise)
    named = [{PARTY.key: view.campaign.name_of(roll.roller), SKILL.key: roll.skill} for roll in rolls]
    return next((names for names in named if selected.items() <= names.items()), named[0])
