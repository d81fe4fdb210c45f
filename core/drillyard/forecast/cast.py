"""Which trainings bear on one student's, and how far a forecast must follow each."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from operator import attrgetter

from msgspec.structs import replace

from drillyard.campaign.hours import CLASS_SIZE, class_of
from drillyard.campaign.schedule import Schedule, Slot
from drillyard.rules.method import Lesson
from drillyard.rules.model import ZERO, Character, Training, training_id
from drillyard.rules.wording import fold

BY_PLACE = attrgetter("lesson.training.place")


class Roles:
    """A schedule by person, so that forecasts share one pass over the queue."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self._learning: dict[str, list[Slot]] = {}
        self.teaching: dict[str, list[Slot]] = defaultdict(list)
        for slot in schedule.values():
            if (teacher := slot.lesson.teacher) and slot.state == "active":
                self.teaching[teacher.id].append(slot)

    def learning(self, person: Character) -> list[Slot]:
        """In the order of the queue."""
        if (slots := self._learning.get(person.id)) is None:
            found = [self.schedule.get(training_id(person.id, skill)) for skill in person.skills]
            slots = self._learning[person.id] = sorted(filter(None, found), key=BY_PLACE)
        return slots

    def cast(self, leads: list[Slot]) -> list[Slot]:
        """Some of a student's trainings, with those of his that take their hours or raise their defaults."""
        own = self.learning(leads[0].lesson.student)
        if len(own) == len(leads):
            return own
        chosen, size = {slot.lesson.training.skill for slot in leads}, 0
        while size < len(chosen):
            size, wanted = len(chosen), set[str | None]()
            for lesson, state, *_ in reversed(own):
                if state == "paused":
                    continue
                claims = _claims(lesson)
                if lesson.training.skill in chosen or claims & wanted:
                    chosen.add(lesson.training.skill)
                    chosen.update(fold(default.source) for default in lesson.definition.defaults)
                    wanted |= claims
            chosen &= {slot.lesson.training.skill for slot in own}
        return [slot for slot in own if slot.lesson.training.skill in chosen]

    def bystanders(self, cast: list[Slot], people: Mapping[str, Character]) -> list[Lesson]:
        """Other students' lessons that come first for these people's time, taken to go on as today."""
        student, last = cast[0].lesson.student.id, cast[-1].lesson.training.place
        slots = [slot for person in people for slot in self.teaching[person]]
        for person in people.values():
            if person.id != student:
                slots += [slot for slot in self.learning(person) if slot.state == "active"]
        lessons = {}
        for lesson, *_ in slots:
            if lesson.training.place < last and lesson.student.id != student:
                classmate = any(slot.lesson.training.skill == lesson.training.skill for slot in cast)
                if classmate or lesson.method.demand(lesson).free_hours:
                    lessons[lesson.training.place] = lesson
        if len(lessons) < 2:
            return list(lessons.values())
        sizes = Counter(class_of(each, each.teacher) for each in lessons.values() if each.teacher)
        distinct: dict[object, Lesson] = {}
        for place, lesson in sorted(lessons.items()):
            # One student stands for his classmates, unless it is their number that keeps others out.
            group = lesson.teacher and lesson.student.id not in people and class_of(lesson, lesson.teacher)
            alike = group and sizes[group] < lesson.world.rule(CLASS_SIZE)
            distinct.setdefault((group, lesson.hours) if alike else place, lesson)
        return list(distinct.values())


def _claims(lesson: Lesson) -> set[str | None]:
    """The allowance that it draws on, and None for the free hours."""
    demand = lesson.method.demand(lesson)
    claims: set[str | None] = {None} if demand.free_hours else set()
    return claims | {demand.allowance} if demand.allowance else claims


def terms_of(training: Training) -> Training:
    """A training without its progress."""
    return replace(training, days_done=0, served=ZERO, paid=ZERO, counts={})


def charges(slot: Slot) -> bool:
    """Whether it costs money today, or on a first day, as one that is paid by the week does."""
    if slot.fee or slot.state == "paused":
        return bool(slot.fee)
    lesson = slot.lesson.fork()
    lesson.training = terms_of(lesson.training)
    return bool(lesson.method.fee(lesson, lesson.method.demand(lesson)))
