"""From a key, a form or the prompt to a command, and from its reply to the screen."""

import sys
from collections.abc import Callable
from pathlib import Path

from drillyard.app import hotkeys
from drillyard.app.context import ScreenContext
from drillyard.app.dialogs.form import FormDialog
from drillyard.app.dialogs.pager import Pager
from drillyard.app.dialogs.planner import Planner
from drillyard.app.news_pane import Item
from drillyard.app.pages.page import Page
from drillyard.app.styled_text import NOTICE, PLAIN
from drillyard.base.errors import Refusal
from drillyard.commands import days, forecasts, proposals, reports, rolls_and_notes, rulings
from drillyard.commands.declaration import Command, Hotkey, Invocation
from drillyard.commands.parameters import PARTY, SKILL
from drillyard.exchange.commands import FILES, import_
from drillyard.session.runs import is_held_up
from drillyard.views.queue import RollRow

NEWS_LINES = 4  # A longer answer opens in the pager.
FOLLOWED_EVENTS = 50
Texts = dict[str, str]


class Actions:
    def __init__(self, context: ScreenContext, page: Callable[[], Page]) -> None:
        self.context, self.stack, self.page = context, context.stack, page
        self.session = context.session
        self.offers_run = True  # Escape hides the offer, but the run can still be continued.
        self.first_day = context.session.view.day
        self.remembered: dict[str, Texts] = {}  # What a verb's form starts from next time.

    async def hotkey(self, key: str) -> bool:
        """False if no command has this key here."""
        if not (meant := self._meaning_of(key)):
            return False
        hotkey, invocation = meant
        self.session.authorise(invocation)
        if not hotkey.at_once:
            form = self.session.form(invocation)
            self.stack.open(FormDialog(self.stack, self.context, form, self._submit, hotkey.focus))
        elif any(
            parameter.required and parameter not in invocation.arguments
            for parameter in invocation.command.names
        ):
            raise Refusal(f"{hotkey.label} needs a row to act on.")
        else:
            await self._press(invocation)
        return True

    def _meaning_of(self, key: str) -> tuple[Hotkey, Invocation] | None:
        bound = hotkeys.bound(self.session.verbs_in_play, self.page().scope)
        meanings = [
            (each, command.invoked_with(self._texts(each, command)))
            for each, command in bound
            if each.key == key
        ]
        if len(meanings) > 1:  # Commands share a key only if at most one can act, as with pause and resume.
            meanings = [
                (each, invocation) for each, invocation in meanings if self.session.would_accept(invocation)
            ] or meanings
        return meanings[0] if meanings else None

    async def continue_run(self) -> None:
        if not self.session.run:
            raise Refusal("There is no run of days to continue. D starts one.")
        await self._press(self.session.run.remainder)

    async def _press(self, invocation: Invocation) -> None:
        if invocation.command is days.advance and is_held_up(self.session.view):
            raise Refusal("A roll waits. Press r to make it, or to leave it for later.")
        await self.issue(invocation)

    async def _submit(self, invocation: Invocation) -> None:
        await self.issue(invocation)
        if invocation.command is rolls_and_notes.rolled and any(
            not roll.left for roll in self.session.rolls_to_answer()
        ):
            await self.hotkey(
                rolls_and_notes.rolled.hotkeys[0].key
            )  # Or the next total would be taken for keys.

    def _texts(self, hotkey: Hotkey, command: Command) -> Texts:
        view, texts = self.session.view, hotkeys.texts_for(command, hotkey, self.page().selection())
        if command is rolls_and_notes.rolled:
            return _one_of(
                self.session.rolls_to_answer(), texts, "No roll waits for you. R makes a free roll."
            )
        if command is rulings.reroll and view.actor.is_gm:
            if self.page().scope == "log" and SKILL.key in texts:
                return texts
            return _one_of(
                view.queue.replaceable_rolls(),
                texts,
                "No roll of today can be replaced. 6 undoes to any step.",
            )
        if proposals.NUMBER in command.names and (waiting := view.proposals):
            return {proposals.NUMBER.key: str(waiting[0].number)}  # The one in view, whatever happens next.
        if command is reports.digest and self.first_day < view.day:
            return {reports.SINCE.key: str(self.first_day)}
        return texts if hotkey.at_once else texts | self.remembered.get(command.verb, {})

    async def issue(self, invocation: Invocation) -> None:
        """The one way in which a key, a form or the prompt acts."""
        context = self.context
        if invocation.command is forecasts.plan:
            self.stack.open(Planner(context, invocation.arguments, self.issue))
            return
        reply = await self.session.issue(invocation)
        said = list(reply.lines)
        if reply.shown_once or (len(said) > NEWS_LINES and not reply.events):
            self.read(Item(str(invocation), [(text, NOTICE if reply.failed else PLAIN) for text in said]))
        else:
            context.news.answer(context.session.view, reply)
        self._remember(invocation)
        if not reply.since and (latest := self.session.view.log.latest(reply.events[-FOLLOWED_EVENTS:], 1)):
            self.page().follow(latest[0])
        if digest := self.session.take_digest_of_run():
            context.news.sum_up(self.session.view, digest, reply)

    def _remember(self, invocation: Invocation) -> None:
        texts = invocation.arguments.texts
        if invocation.command is days.advance and texts:
            self.offers_run = True
            if days.STOP in invocation.arguments:
                self.remembered[days.advance.verb] = {days.STOP.key: texts[days.STOP.key]}
        elif invocation.command is import_ and (folder := Path(texts[FILES.key].split("\n")[0]).parent).name:
            self.remembered[import_.verb] = {FILES.key: f"{folder.as_posix()}/"}

    def read(self, item: Item) -> None:
        self.stack.open(Pager(self.stack, item.title, lambda width: item.lines(width, sys.maxsize)))


def _one_of(rolls: list[RollRow], selected: Texts, otherwise: str) -> Texts:
    """The names of the first of these rolls that the selected row could mean, or else of the first."""
    if not rolls:
        raise Refusal(otherwise)
    named = [{PARTY.key: roll.roller, SKILL.key: roll.subject} for roll in rolls]
    return next((names for names in named if selected.items() <= names.items()), named[0])
