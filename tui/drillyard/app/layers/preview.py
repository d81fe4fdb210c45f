"""What a form's command would do, from running it on a draft."""

from collections.abc import Iterator
from dataclasses import replace

from drillyard.app.ink import BAD, NOTICE, PLAIN, Line, paragraph
from drillyard.app.news import Said, telling
from drillyard.app.seat import Seat
from drillyard.campaign.draft import Draft
from drillyard.campaign.day.step import chance_of_success
from drillyard.campaign.day.dice_source import WouldRoll
from drillyard.views.campaign_view import CampaignView
from drillyard.forecast.forecast import Forecast
from drillyard.forecast.wording import sentences
from drillyard.session.forms import Form
from drillyard.base.errors import Misunderstood, Refusal
from drillyard.systems.registry import SYSTEMS
from drillyard.base.text import percent

MOST_EVENTS = 30


class Preview:
    def __init__(self, seat: Seat | None) -> None:
        self.seat = seat
        self._draft: Draft | None = None
        self._forecasts: dict[str, Forecast] = {}

    def lines(self, form: Form, width: int) -> list[Line]:
        return [line for text, style in self._said(form) for line in paragraph(text, width, style, hang=2)]

    def _said(self, form: Form) -> Iterator[Said]:
        trial = form.trial
        if isinstance(trial, Refusal) and (
            form.given.without([]).texts or not isinstance(trial, Misunderstood)
        ):
            yield str(trial), BAD
        elif isinstance(trial, WouldRoll) and (roll := trial.roll):
            roller = form.campaign.state.characters.get(roll.roller)
            chance = chance_of_success(SYSTEMS[roller.system], roll) if roller else None
            odds = "" if chance is None else f" ({percent(chance)})"
            yield f"{roll.dice}. {roll.explain()}{odds}.", PLAIN
        elif isinstance(trial, Draft):
            yield from self._outcome(trial)

    def _outcome(self, draft: Draft) -> Iterator[Said]:
        if draft is not self._draft:
            self._draft, self._forecasts = draft, {}
        told = [(line, NOTICE) for line in draft.reply.lines]
        view = CampaignView(replace(draft.book, campaign=draft), draft.actor)
        events = telling(view, filter(None, map(view.event, draft.events[:MOST_EVENTS])), dated=False)
        yield from events[:1]
        before = draft.book.state.trainings
        changed = (
            t for t in draft.state.trainings.values() if before.get(t.id) is not t and draft.sees(t.student)
        )
        training = max(changed, key=lambda each: each.id not in before, default=None)
        if self.seat and training and (forecast := self.seat.forecast(draft, training, self._forecasts)):
            yield " ".join(sentences(draft, forecast)), PLAIN
        if training:
            yield from ((remark, PLAIN) for remark in view.remarks(draft.lesson(training)))
        yield from told + events[1:]
