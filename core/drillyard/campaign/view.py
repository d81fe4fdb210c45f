"""The campaign as one actor may see it. Screens and reports read nothing else."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from drillyard.campaign.book import Book, Proposal
from drillyard.campaign.day import why_not_running
from drillyard.campaign.lessons import chance_of_success, next_roll
from drillyard.campaign.records import Entry, Event
from drillyard.campaign.roles import Actor
from drillyard.campaign.rolling import veiled_need
from drillyard.campaign.schedule import TrainingState
from drillyard.campaign.state import SecretRoll
from drillyard.rules.errors import Refusal
from drillyard.rules.learner import Learner
from drillyard.rules.method import Lesson, Progress
from drillyard.rules.model import Character, Level, Training
from drillyard.rules.registry import SYSTEMS
from drillyard.rules.rolls import DueRoll
from drillyard.rules.wording import count, fold

RECENT_EVENTS = 200


class RollView(NamedTuple):
    day: int
    dice: str
    explanation: str
    chance: float | None  # None without a pass or fail, or if it would give away a hidden teacher.


class TrainingView(NamedTuple):
    lesson: Lesson
    state: TrainingState
    reason: str | None
    level: Level | None
    goal: Level | None
    progress: Progress
    roll: RollView | None  # The next one, or the one that waits.


class View:
    def __init__(self, book: Book, actor: Actor) -> None:
        self.book = book
        self.actor = actor
        self.campaign = book.campaign.seen_by(actor)
        self.day = book.state.day

    def sheet(self, character: Character) -> list[Learner]:
        return [self.campaign.learner(character, key) for key in sorted(character.skills)]

    def proposal(self, proposal: Proposal) -> Proposal | None:
        """A proposal as this actor may see it, if at all."""
        if self.actor.is_gm:
            return proposal
        if fold(proposal.by) != fold(self.actor.name):
            return None
        return replace(proposal, number=proposal.own_number or proposal.number)

    def proposals(self) -> list[Proposal]:
        return list(filter(None, map(self.proposal, self.book.proposals)))

    def secret_rolls(self) -> list[SecretRoll]:
        return self.book.state.unrevealed() if self.actor.is_gm else []

    def state_of(self, training: Training) -> tuple[TrainingState, str | None]:
        slot = self.campaign.schedule[training.id]
        return slot.state, why_not_running(self.campaign, slot)

    def replaceable_rolls(self) -> list[DueRoll]:
        """Those of today on which nothing later depends, the latest first."""
        made = {(m.roll.roller, m.roll.skill): m.roll for m in self.book.state.made.values()}
        for secret in self.secret_rolls():
            if secret.roll and secret.event.day == self.day:
                made[secret.roll.roller, secret.roll.skill] = secret.roll
        end = self.book.mark.events
        latest = self.book.events.stretches(range(max(0, end - RECENT_EVENTS), end), backward=True)
        order = [
            (e.character, e.skill)
            for stretch in latest
            for e in reversed(stretch.records)
            if e.outcome or e.dice
        ]
        return [made[key] for key in sorted(made, key=lambda key: order.index(key) if key in order else end)]

    def training(self, training: Training) -> TrainingView:
        lesson = self.campaign.schedule[training.id].lesson
        method, (state, reason), roll = lesson.method, self.state_of(training), None
        if state == "pending":
            roll = next(self.roll(due) for due in self.book.state.waiting if training.id in due.trainings)
        elif state == "active" and (coming := next_roll(lesson)):
            roll = self.roll(replace(coming.roll, trainings=(training.id,), day=self.day + coming.in_days))
        level = lesson.system.level_in_play(lesson)
        return TrainingView(lesson, state, reason, level, method.goal(lesson), method.progress(lesson), roll)

    def roll(self, roll: DueRoll) -> RollView:
        """A roll that decides a training."""
        state = self.book.state
        system = SYSTEMS[state.characters[state.trainings[roll.trainings[0]].student].system]
        if self.campaign.sees(roll.reveals):
            return RollView(roll.day, roll.dice, roll.explain(), chance_of_success(system, roll))
        chance = None if roll.reading == "under" else chance_of_success(system, roll)
        return RollView(roll.day, roll.dice, veiled_need(roll), chance)

    def remarks(self, lesson: Lesson) -> Iterator[str]:
        if self.campaign.sees(lesson.training.teacher):
            yield from lesson.method.remarks(lesson)

    def event(self, event: Event) -> Event | None:
        """An event as this actor may see it, if at all."""
        if self.actor.is_gm:
            return event
        if event.secret and not self.actor.sees_secrets:
            return None
        if not self.campaign.sees(event.character):
            return None
        if self.campaign.sees(event.reveals):
            return event
        if not event.veiled:
            return None
        return replace(event, text=event.veiled, modifiers=(), target=None, reveals=None)

    def entry(self, entry: Entry) -> Entry | None:
        """A line of the ledger as this actor may see it, if at all."""
        if not self.campaign.sees(entry.character):
            return None
        if self.campaign.sees(entry.other):
            return entry
        what = "Paid to someone" if entry.amount < 0 else "Paid by someone"
        return replace(entry, what=what, other=None)

    def lost_lines(self, lines: int, damage: Refusal) -> str:
        """What stands in for a part of history that cannot be read. Its length counts hidden lines too."""
        how_many = count(lines, "line") if self.actor.is_gm else "Some lines"
        return f"{how_many} cannot be shown. {self.why_lost(damage)}"

    def why_lost(self, damage: Refusal) -> str:
        """The cause names a file, which only the GM at the machine may know."""
        return str(damage) if self.actor.local else "A history file is missing or damaged."

    def subject(self, event: Event) -> str:
        """Whom and what an event is about, by today's names."""
        who = self.campaign.name_of(event.character) if event.character else None
        return ", ".join(filter(None, (who, event.skill)))

    def sentence(self, event: Event) -> str:
        subject, text = self.subject(event), event.text + marks(event)
        return f"{subject}: {text}" if subject else text


def marks(event: Event) -> str:
    secret = " (secret)" if event.secret else ""
    return f"{secret} (by {event.by})" if event.by else secret
