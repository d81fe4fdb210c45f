"""The small part of a campaign that one forecast plays out, and the positions that it can be in."""

from collections.abc import Hashable
from decimal import Decimal
from typing import NamedTuple

from msgspec.json import encode
from msgspec.structs import replace

from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.day.schedule import Slot, plan_day
from drillyard.campaign.model.state import State
from drillyard.forecast.cast import Cast, Roles
from drillyard.forecast.purses import terms_of
from drillyard.rules.model import ZERO, Character, Drill, Skill, Training


class Condition(NamedTuple):
    """What days and dice can change about one person, besides skills."""

    drill: Drill | None
    status_left: int | None  # The days until a timed status ends, and 0 once it has.
    wounds_left: int | None  # Likewise for timed wounds.
    money: Decimal | None  # None if the scene does not follow this purse.


class Position(NamedTuple):
    """All that days and dice can change."""

    trainings: tuple[Training | None, ...]  # In the order of the cast. None once it has ended.
    skills: tuple[Skill, ...]  # In the order of the cast.
    conditions: tuple[Condition, ...]  # In the order of the people.
    rulings_used: frozenset[tuple[str, str]] = frozenset()  # By teacher and skill.

    def key(self) -> Hashable:
        """Equal for positions with the same future."""
        return tuple(map(progress_of, self.trainings)), self.skills, self.conditions, self.rulings_used


def progress_of(training: Training | None) -> Hashable:
    if training is None:
        return None
    days_done = training.days_done if training.days else 0  # They only count toward a limit.
    return days_done, training.served, training.paid, *sorted(training.counts.items())


class Scene:
    """A cast of trainings with their students and teachers.

    The lead, which is the training that is forecast, never stalls for money here: its fees may leave a debt.
    """

    def __init__(self, campaign: CampaignLookup, roles: Roles, cast: Cast) -> None:
        self.world = campaign.world
        self.state = campaign.state
        self.roles = roles
        self.cast = [member.slot for member in cast.members]
        self.lead = cast.members.index(cast.lead)
        self.student = cast.lead.lesson.student
        self.raising_levels = [cast.members.index(member) for member in cast.raising_levels]

        lessons = [slot.lesson for slot in self.cast]
        involved = [person for lesson in lessons for person in (lesson.student, lesson.teacher) if person]
        self.people = list({person.id: person for person in involved}.values())
        self.index_of = {person.id: index for index, person in enumerate(self.people)}
        self.has_other_students = any(lesson.student.id != self.student.id for lesson in lessons)

        # For each person, by skill, the places in the cast of their own trainings.
        self._own: list[dict[str, int]] = [{} for _ in self.people]
        for index, lesson in enumerate(lessons):
            self._own[self.index_of[lesson.student.id]][lesson.training.skill] = index
        # For each person whose purse is followed, the places in the cast of the trainings that need it.
        self.payers: dict[int, list[int]] = {}
        for member in cast.may_go_unpaid:
            payer = self.index_of[member.training.student]
            self.payers.setdefault(payer, []).append(cast.members.index(member))

        self.start = Position(
            tuple([lesson.training for lesson in lessons]),
            tuple([lesson.skill for lesson in lessons]),
            tuple([self._condition_today(index) for index in range(len(self.people))]),
        )

    def _condition_today(self, index: int) -> Condition:
        person = self.people[index]
        today = self.state.day
        return Condition(
            person.drill,
            person.status_ends and person.status_ends - today,
            person.wounds_end and person.wounds_end - today,
            person.money if index in self.payers else None,
        )

    def terms(self) -> Hashable:
        """What it is filed under."""
        trainings = [terms_of(slot.lesson.training) for slot in self.cast]
        return encode((self.lead, trainings, self.payers))

    def sheets(self) -> list[Character]:
        """The people, without what a mere day changes.

        A skill that is being trained is either held by the position, or read by none of the cast.
        """
        sheets = []
        for person in self.people:
            skills = dict(person.skills)
            for member in self.roles.learning(person):
                del skills[member.training.skill]
            sheet = replace(
                person,
                skills=skills,
                money=None,
                money_in=ZERO,
                money_out=ZERO,
                status_ends=None,
                wounds_end=None,
            )
            sheets.append(sheet)
        return sheets

    def person_at(self, position: Position, index: int) -> Character:
        person = self.people[index]
        condition = position.conditions[index]
        skills = person.skills | {key: position.skills[place] for key, place in self._own[index].items()}
        for teacher, key in position.rulings_used:
            if teacher == person.id:
                skills[key] = replace(skills[key], rulings=())
        return replace(
            person,
            skills=skills,
            drill=condition.drill,
            money=condition.money,
            status=person.status_after if condition.status_left == 0 else person.status,
            wounded=person.wounded and condition.wounds_left != 0,
        )

    def plan(self, position: Position) -> list[Slot | None]:
        """How a day would go for each of the cast."""
        people = {person.id: self.person_at(position, index) for index, person in enumerate(self.people)}
        state = State(self.state.system, characters=people, departed=self.state.departed)
        lead = self.cast[self.lead].lesson.training
        schedule = plan_day(self.world, state, filter(None, position.trainings), on_credit=lead.id)
        return [schedule[training.id] if training else None for training in position.trainings]

    def plan_lead_alone(self, position: Position) -> Slot:
        """How a day would go for the lead, if no other training took anyone's time."""
        trainings = [each if index == self.lead else None for index, each in enumerate(position.trainings)]
        slot = self.plan(position._replace(trainings=tuple(trainings)))[self.lead]
        assert slot
        return slot
