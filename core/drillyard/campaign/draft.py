"""The working copy of a campaign that one command changes. A refusal just drops it."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from drillyard.campaign.book import Book, Mark
from drillyard.campaign.campaign import Campaign
from drillyard.campaign.patch import difference
from drillyard.campaign.records import Entry, Event, EventKind, Step
from drillyard.campaign.reply import Reply
from drillyard.campaign.roles import Actor
from drillyard.campaign.schedule import Schedule
from drillyard.campaign.state import SecretRoll
from drillyard.campaign.thrower import Thrower
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character, Definition, Training, training_id
from drillyard.rules.rolls import DueRoll
from drillyard.rules.wording import fold
from drillyard.rules.world import World

# Told the days done and the days asked for, after each day of a run. It returns False to stop there.
Watcher = Callable[[int, int], bool]


class Draft(Campaign):
    def __init__(self, book: Book, actor: Actor, thrower: Thrower, watcher: Watcher | None = None) -> None:
        state = book.state
        own = {
            name: dict(getattr(state, name)) for name in ("characters", "trainings", "roll_counts", "made")
        }
        super().__init__(replace(state, **own), actor, book.campaign)
        self.book = book
        self.thrower = thrower
        self.watcher = watcher
        self.by = "" if actor.local else actor.name
        self.secret = False
        self.reply = Reply()
        self.events: list[Event] = []
        self.entries: list[Entry] = []
        self.unsettled: set[str] = set()  # Students who may have reached a goal by other means.
        self._log = book.events.cut(book.mark.events)
        self._ledger = book.entries.cut(book.mark.entries)

    def changed(self) -> None:
        """Forget the schedule, after anything that it depends on has changed."""
        self._planned = []

    def adopt(self, schedule: Schedule) -> None:
        """Take this as tomorrow's schedule, in place of working it out."""
        self._planned = [schedule]

    def next_place(self) -> int:
        self.state.serial += 1
        return self.state.serial

    def change_character(self, character_id: str, **changes: Any) -> Character:
        self.state.characters[character_id] = character = replace(
            self.state.characters[character_id], **changes
        )
        self.changed()
        return character

    def put_character(self, character: Character) -> None:
        self.state.characters[character.id] = character
        self.unsettled.add(character.id)
        self.changed()

    def put_skill(self, learner: Learner) -> None:
        student, key = self.state.characters[learner.student.id], fold(learner.skill.name)
        if student.skills.get(key) is not learner.skill:
            self.change_character(student.id, skills={**student.skills, key: learner.skill})
            self.let_roll_stand(student.id, key)

    def put_training(self, training: Training) -> None:
        self.state.trainings[training.id] = training
        self.let_roll_stand(training.student, training.skill)
        self.changed()

    def let_roll_stand(self, character_id: str, skill_key: str) -> None:
        """Something now depends on today's roll in this skill, so no ruling may replace it."""
        self.state.made.pop(training_id(character_id, skill_key), None)

    def let_rolls_stand(self, character_id: str) -> None:
        made, his = self.state.made, training_id(character_id, "")
        self.state.made = {key: roll for key, roll in made.items() if not key.startswith(his)}

    def put_definitions(self, *definitions: Definition) -> None:
        self.state.definitions = self.state.definitions | {each.id: each for each in definitions}
        self._rules_changed()

    def put_house_rules(self, house_rules: dict[str, str]) -> None:
        self.state.house_rules = house_rules
        self._rules_changed()

    def _rules_changed(self) -> None:
        self.world = World(self.state.house_rules, self.state.definitions)
        self.unsettled |= {training.student for training in self.state.trainings.values()}
        self.changed()

    def log(
        self, kind: EventKind, text: str, character: str | None = None, skill: str | None = None, **more: Any
    ) -> None:
        self.events.append(
            Event(self.state.day, kind, text, character, skill, self.by, secret=self.secret, **more)
        )

    def hold_secret(self, roll: DueRoll | None = None, total: int = 0, ruling: str = "") -> None:
        """Keep the roll that was just logged until it is revealed."""
        place = len(self._log) + len(self.events) - 1
        secret = SecretRoll(self.events[-1], roll, total, ruling)
        self.state.secret_rolls = self.state.secret_rolls | {str(place): secret}

    def release_secrets(self, secrets: Iterable[SecretRoll]) -> None:
        released = set(map(id, secrets))
        held = self.state.secret_rolls.items()
        self.state.secret_rolls = {key: secret for key, secret in held if id(secret) not in released}

    def tell(self, line: str) -> None:
        """Say something to whoever issued the command, outside the log."""
        self.reply.say(line)

    def shelve(self) -> None:
        """Move the records so far onto their tapes, so that a long run needs little memory."""
        self._log, self._ledger = self._log.extended(self.events), self._ledger.extended(self.entries)
        self.events, self.entries = [], []

    def finish(self, line: str) -> Book:
        """The book with this draft as its newest step."""
        book, before = self.book, self.book.mark
        patch = difference(book.state, self.state)
        self.shelve()
        after = Mark(before.steps + 1, len(self._log), len(self._ledger))
        step = Step(
            line,
            self.state.day,
            patch,
            (before.events, after.events),
            (before.entries, after.entries),
            self.by,
        )
        self.reply.events = range(before.events, after.events)
        return dataclasses.replace(
            book,
            campaign=Campaign(self.state, like=self),
            steps=book.steps.cut(before.steps).extended([step]),
            events=self._log,
            entries=self._ledger,
            mark=after,
        )
