"""Which trainings bear on one training, through hours, class places, levels or money."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.day.hours import CLASS_SIZE
from drillyard.campaign.day.schedule import Schedule, Slot
from drillyard.forecast.purses import highest_fee, is_sure_to_last
from drillyard.rules.method import Demand, Lesson
from drillyard.rules.model import ZERO, Character, training_id
from drillyard.base.value_types import MOST_DAYS
from drillyard.base.text import fold

MOST_PEOPLE = 100
LONGEST_FORECAST = 2 * MOST_DAYS  # The days before the first roll, and those after it.

# Whose fees may go unpaid: nobody's, those of every training but the forecast one, or those of all.
Unpaid = Literal["none", "others", "all"]


class RestsOnHidden(Exception):
    """The forecast would follow a character whom the actor may not see."""

    def __init__(self, who: Literal["hidden teacher", "hidden student"]) -> None:
        self.who = who


class TooManyPeople(Exception):
    """More people bear on the training than a forecast follows."""


class Member:
    """A training that is not paused, with what it asks of time and money."""

    def __init__(self, slot: Slot) -> None:
        self.slot = slot
        self.lesson = slot.lesson
        self.training = slot.lesson.training
        self.place = self.training.place
        self.demand: Demand = slot.lesson.method.demand(slot.lesson)
        self.highest_fee = highest_fee(slot.lesson, self.demand)

    def is_classmate_of(self, other: "Member") -> bool:
        """Whether both would be in one class. A private lesson makes none."""
        mine = self.training
        theirs = other.training
        same_class = (mine.teacher, mine.skill, mine.method) == (theirs.teacher, theirs.skill, theirs.method)
        return same_class and self.demand.whole_day_of != "teacher"


class Roles:
    """A schedule by person, so that forecasts share one pass over the queue."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self._learning: dict[str, list[Member]] = {}
        self._members: dict[str, Member] = {}

    def member(self, slot: Slot) -> Member:
        key = slot.lesson.training.id
        if key not in self._members:
            self._members[key] = Member(slot)
        return self._members[key]

    def learning(self, person: Character) -> list[Member]:
        """A person's own trainings, without the paused ones."""
        if person.id not in self._learning:
            slots = [self.schedule.get(training_id(person.id, skill)) for skill in person.skills]
            self._learning[person.id] = self._unpaused(filter(None, slots))
        return self._learning[person.id]

    def teaching(self, person: Character) -> list[Member]:
        """The trainings that a person teaches, without the paused ones."""
        return self._unpaused(self._by_teacher.get(person.id, ()))

    def students_of(self, person: Character) -> Iterator[str]:
        """Everyone who has this teacher, whatever the state of their training."""
        return (slot.lesson.student.id for slot in self._by_teacher.get(person.id, ()))

    def can_always_pay(self, person: Character, days: int) -> bool:
        """Whether a purse covers so many days, even if all its trainings run on each."""
        if person.money is None:
            return True
        fees = sum([member.highest_fee for member in self.learning(person)], ZERO)
        return is_sure_to_last(person, fees, days)

    @cached_property
    def _by_teacher(self) -> dict[str, list[Slot]]:
        slots = defaultdict(list)
        for slot in self.schedule.values():
            if teacher := slot.lesson.teacher:
                slots[teacher.id].append(slot)
        return slots

    def _unpaused(self, slots: Iterable[Slot]) -> list[Member]:
        return [self.member(slot) for slot in slots if slot.state != "paused"]


class Cast(NamedTuple):
    """Trainings that go the same way by themselves as they do in the whole campaign."""

    members: list[Member]  # In the order of the queue.
    lead: Member  # The one that is forecast.
    may_go_unpaid: list[Member]  # Those whose purse must be followed.
    raising_levels: list[Member]  # Those that can change a level which the lead's rules read.


class CastSearch:
    """Follows everything that can change how a training goes.

    It reads nothing of a character whom the actor may not see, but that they teach or are taught.
    """

    def __init__(self, campaign: CampaignLookup, roles: Roles, lead: Member, unpaid: Unpaid) -> None:
        self.campaign = campaign
        self.roles = roles
        self.lead = lead
        self.unpaid = unpaid

    def cast(self) -> Cast:
        """Raises `RestsOnHidden` or `TooManyPeople`."""
        members = [self.lead]
        found = {self.lead}
        students = set()
        may_go_unpaid = []
        raising_levels = []
        for member in members:  # The list grows as it is read.
            lesson = member.lesson
            if lesson.teacher and not self.campaign.sees(lesson.teacher.id):
                raise RestsOnHidden("hidden teacher")
            students.add(lesson.student.id)
            if len(students) > MOST_PEOPLE:
                raise TooManyPeople
            causes = list(self._raising_levels(lesson))
            if member is self.lead:
                raising_levels = [cause for cause in causes if cause is not member]
            causes += self._taking_hours(member)
            causes += self._using_rulings(lesson)
            if self._may_go_unpaid(member):
                may_go_unpaid.append(member)
                causes += self._moving_money(lesson.student)
            for cause in causes:
                if cause not in found:
                    found.add(cause)
                    members.append(cause)
        members.sort(key=attrgetter("place"))
        return Cast(members, self.lead, may_go_unpaid, raising_levels)

    def _taught_by(self, person: Character) -> list[Member]:
        if not all(map(self.campaign.sees, self.roles.students_of(person))):
            raise RestsOnHidden("hidden student")
        return self.roles.teaching(person)

    def _earlier_claims(self, person: Character, member: Member) -> list[Member]:
        """The trainings that come before this one for a person's free hours, in the order of the queue."""
        involved = self.roles.learning(person) + self._taught_by(person)
        earlier = [each for each in involved if each.place < member.place and each.demand.free_hours]
        return sorted(earlier, key=attrgetter("place"))

    def _taking_hours(self, member: Member) -> Iterator[Member]:
        student = member.lesson.student
        demand = member.demand
        if demand.free_hours:
            yield from self._earlier_claims(student, member)
        if demand.allowance:
            for other in self.roles.learning(student):
                if other.place < member.place and other.demand.allowance == demand.allowance:
                    yield other
        if member.lesson.teacher:
            yield from self._taking_the_teacher(member, member.lesson.teacher)

    def _taking_the_teacher(self, member: Member, teacher: Character) -> Iterator[Member]:
        earlier = [each for each in self._taught_by(teacher) if each.place < member.place]
        classmates = [each for each in earlier if each.is_classmate_of(member)]
        if len(classmates) >= self.campaign.world.rule(CLASS_SIZE):
            yield from classmates
        demand = member.demand
        if not demand.free_hours and demand.whole_day_of == "nobody":
            return
        claims = self._earlier_claims(teacher, member)
        # Classmates just ahead share whatever hours they take, so it is the same with them or without.
        while claims and claims[-1].is_classmate_of(member) and member.is_classmate_of(claims[-1]):
            claims.pop()
        yield from claims

    def _raising_levels(self, lesson: Lesson) -> Iterator[Member]:
        yield from self._training_in(lesson, lesson.student, [lesson.skill.name])
        if lesson.teacher:
            yield from self._training_in(lesson, lesson.teacher, lesson.method.teacher_skills(lesson))

    def _training_in(self, lesson: Lesson, person: Character, names: Iterable[str]) -> Iterator[Member]:
        """A person's trainings in these skills, or in any that they default from, however indirectly."""
        unread = list(names)
        keys = set()
        while unread:
            name = unread.pop()
            key = fold(name)
            if key in keys:
                continue
            keys.add(key)
            definition = person.skill(name).definition or lesson.system.definition(lesson.world, name)
            if definition:
                sources = [default.source for default in definition.defaults]
                unread += [source for source in sources if fold(source) in person.skills]
        return (member for member in self.roles.learning(person) if member.training.skill in keys)

    def _using_rulings(self, lesson: Lesson) -> Iterator[Member]:
        """A ruling lasts one roll, which a teacher may make for any of their students."""
        key = lesson.training.skill
        for person in (lesson.student, lesson.teacher):
            if person and key in person.skills and person.skills[key].rulings:
                yield from (each for each in self._taught_by(person) if each.training.skill == key)

    def _may_go_unpaid(self, member: Member) -> bool:
        if self.unpaid == "none" or (self.unpaid == "others" and member is self.lead):
            return False
        student = member.lesson.student
        return bool(member.highest_fee) and not self.roles.can_always_pay(student, LONGEST_FORECAST)

    def _moving_money(self, person: Character) -> Iterator[Member]:
        involved = self.roles.learning(person) + self._taught_by(person)
        return (member for member in involved if member.highest_fee)
