"""The small part of a campaign that one forecast plays out, and the positions that it can be in."""

from collections.abc import Hashable
from decimal import Decimal
from typing import NamedTuple

from msgspec.json import encode
from msgspec.structs import replace

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.schedule import Slot, plan_day
from drillyard.campaign.state import State
from drillyard.forecast.cast import Roles, terms_of
from drillyard.rules.model import ZERO, Character, Drill, Skill, Training


class Position(NamedTuple):
    """All that days and dice can change. The trainings and skills are in the order of the cast."""

    trainings: tuple[Training | None, ...]  # None once it has ended.
    skills: tuple[Skill, ...]
    drill: Drill | None
    statuses_left: tuple[int | None, ...]  # For each of the people, the days until his status ends.
    rulings_used: frozenset[tuple[str, str]] = frozenset()  # By teacher and skill.

    def key(self) -> Hashable:
        """Equal for positions with the same future."""
        return tuple(map(progress_of, self.trainings)), *self[1:]


def progress_of(training: Training | None) -> Hashable:
    if training is None:
        return None
    days_done = training.days_done if training.days else 0  # They only count toward a limit.
    return days_done, training.served, training.paid, *sorted(training.counts.items())


class Scene:
    """One training, the student's others that bear on it, and his teachers. Fees are always paid here."""

    def __init__(self, campaign: Campaign, roles: Roles, training: Training, cast: list[Slot]) -> None:
        self.world, self.state, self.roles, self.cast = campaign.world, campaign.state, roles, cast
        lessons = [slot.lesson for slot in cast]
        self.student = student = lessons[0].student
        self.keys = [lesson.training.skill for lesson in lessons]
        self.lead = self.keys.index(training.skill)
        self.people = {student.id: student} | {
            each.teacher.id: each.teacher for each in lessons if each.teacher
        }
        self.bystanders = roles.bystanders(cast, self.people)
        self.earnings: Decimal = sum([slot.fee for slot in roles.teaching[student.id]], ZERO)
        self.start = Position(
            tuple([lesson.training for lesson in lessons]),
            tuple([lesson.skill for lesson in lessons]),
            student.drill,
            tuple([each.status_ends and each.status_ends - self.state.day for each in self.people.values()]),
        )

    def terms(self) -> Hashable:
        """What it is filed under."""
        own = [terms_of(slot.lesson.training) for slot in self.cast]
        others = [(terms_of(lesson.training), lesson.hours) for lesson in self.bystanders]
        return encode((self.lead, own, others, self.earnings))

    def sheets(self) -> list[Character]:
        """The people, without what a position holds or a mere day changes."""
        sheets = []
        for person in self.people.values():
            skills = dict(person.skills)
            for slot in self.roles.learning(person):
                key = slot.lesson.training.skill
                skill = skills.pop(key)
                if person is not self.student or key not in self.keys:
                    skills[key] = replace(
                        skill, study_points=ZERO, study_hours=ZERO, schooling=(), task_points=0,
                        attempts=0, inspired=False,
                    )  # fmt: skip
            sheets.append(
                replace(person, skills=skills, money=None, money_in=ZERO, money_out=ZERO, status_ends=None)
            )
        return sheets

    def student_at(self, position: Position) -> Character:
        skills = self.student.skills | dict(zip(self.keys, position.skills, strict=True))
        return replace(self.student, skills=skills, drill=position.drill, money=None)

    def plan(self, position: Position, *, alone: bool = False) -> list[Slot | None]:
        """How a day would go for each of the cast. `alone` leaves out the other students."""
        trainings, people = list(filter(None, position.trainings)), dict[str, Character]()
        for lesson in () if alone else self.bystanders:
            trainings.append(replace(lesson.training, hours=lesson.hours))
            people |= {
                each.id: replace(each, money=None) for each in (lesson.student, lesson.teacher) if each
            }
        for person, left in zip(self.people.values(), position.statuses_left, strict=True):
            person = self.student_at(position) if person is self.student else replace(person, money=None)
            people[person.id] = replace(person, status=person.status_after) if left == 0 else person
        for teacher, key in position.rulings_used:
            if skill := (skills := people[teacher].skills).get(key):
                people[teacher] = replace(people[teacher], skills=skills | {key: replace(skill, rulings=())})
        state = State(self.state.system, characters=people, departed=self.state.departed)
        schedule = plan_day(self.world, state, trainings)
        return [schedule[training.id] if training else None for training in position.trainings]
