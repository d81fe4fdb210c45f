"""The small part of a campaign that one forecast plays out."""

from collections.abc import Hashable, Mapping
from decimal import Decimal

from msgspec.json import encode

from drillyard.base.frozen import replace
from drillyard.campaign.day.outcomes import with_changes_of
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.state import State
from drillyard.campaign.schedule.slots import Slot, plan_day
from drillyard.campaign.schedule.step import as_it_now_stands, step
from drillyard.forecast.related_trainings import RelatedTrainings
from drillyard.forecast.schedule_index import ScheduleIndex
from drillyard.forecast.snapshots import Snapshot, counted_from, without_purse
from drillyard.rules.characters import ZERO, Character
from drillyard.rules.effects import Outcome
from drillyard.rules.lessons import Lesson
from drillyard.rules.trainings import Progress

NO_PROGRESS = Progress()
ENDLESS = Decimal("Infinity")


class Subproblem:
    """Related trainings with their people. Each is known by its number, which is the same in every snapshot.

    The main training never stalls for money here: its fees may leave a debt.
    """

    def __init__(self, lookup: CampaignLookup, index: ScheduleIndex, related: RelatedTrainings) -> None:
        self.ruleset = lookup.ruleset
        self.state = lookup.state
        self._index = index

        number_of = {each: number for number, each in enumerate(related.trainings)}
        self.slots = [each.slot for each in related.trainings]  # As the campaign plans tomorrow.
        self.main = number_of[related.main]
        self.student = related.main.lesson.student
        self.has_other_students = any(each.training.student != self.student.id for each in related.trainings)
        # For each training, the others that can change a number which its rule reads.
        self.raised_by = [
            [number_of[cause] for cause in related.raised_by[each]] for each in related.trainings
        ]

        lessons = [slot.lesson for slot in self.slots]
        # A rule file's steps can change what another training of the same student then reads or writes.
        self.order_matters = any(
            cause.training.student == each.training.student
            and (each.reads_sheet_in_turn or cause.reads_sheet_in_turn)
            for each in related.trainings
            for cause in related.raised_by[each]
        )
        people_by_id = {person.id: person for lesson in lessons for person in lesson.people}
        self.people = list(people_by_id.values())
        self.person_number = {person.id: number for number, person in enumerate(self.people)}

        # For each person, their own trainings by subject.
        self._own_trainings: list[dict[str, int]] = [{} for _ in self.people]
        for each, number in number_of.items():
            student = self.person_number[each.training.student]
            self._own_trainings[student][each.training.subject] = number

        # For each person whose purse is followed, the trainings that need it.
        self.payers: dict[int, list[int]] = {}
        self.paid_by_fund: list[int] = []  # Likewise for the party fund.
        for each in related.may_go_unpaid:
            if each.training.from_fund:
                self.paid_by_fund.append(number_of[each])
            else:
                student = self.person_number[each.training.student]
                self.payers.setdefault(student, []).append(number_of[each])
        has_paydays = any(self.people[number].has_paydays for number in self.payers)
        self.calendar = self.state.calendar if has_paydays else None

        self.start = Snapshot(
            trainings=tuple([lesson.training for lesson in lessons]),
            subjects=tuple([lesson.subject for lesson in lessons]),
            people=tuple([self._person_today(number) for number in range(len(self.people))]),
            fund=self.state.fund if self.paid_by_fund else None,
            day=self.state.day if has_paydays else None,
        )

    def _person_today(self, number: int) -> Character:
        person = counted_from(self.state.day, self.people[number])
        return person if number in self.payers else without_purse(person)

    # Telling whether an earlier subproblem was the same one.

    def terms(self) -> Hashable:
        """Its trainings without their progress, which is what it is filed under."""
        trainings = [replace(slot.lesson.training, progress=NO_PROGRESS, days_done=0) for slot in self.slots]
        return encode((self.main, trainings, self.payers, self.paid_by_fund, self.calendar))

    def sheets(self) -> list[Character]:
        """Its people, without what a mere day changes."""
        return [self._sheet(number) for number in range(len(self.people))]

    def _sheet(self, number: int) -> Character:
        person = self.people[number]
        subjects = dict(person.subjects)
        for each in self._index.own_trainings(person):
            # Either the snapshots hold it, or none of these trainings reads it.
            del subjects[each.training.subject]
        return replace(
            without_purse(person),
            subjects=subjects,
            money_in=ZERO,
            money_out=ZERO,
            status_ends=None,
            wounds_end=None,
        )

    # Reading and changing snapshots.

    def person_at(self, snapshot: Snapshot, number: int) -> Character:
        """A person with their subjects as the snapshot has them."""
        person = snapshot.people[number]
        subjects = dict(person.subjects)
        for key, training in self._own_trainings[number].items():
            subjects[key] = snapshot.subjects[training]
        for owner, subject in snapshot.other_subjects:
            if owner == number:
                subjects[subject.key] = subject
        for teacher, key in snapshot.rulings_used:
            if teacher == person.id:
                subjects[key] = replace(subjects[key], rulings=())
        return replace(person, subjects=subjects)

    def with_outcomes(self, snapshot: Snapshot, outcomes: Mapping[int, Outcome[Lesson]]) -> Snapshot:
        """A snapshot with what the rules did to some of its trainings."""
        trainings = list(snapshot.trainings)
        subjects = list(snapshot.subjects)
        people = list(snapshot.people)
        others = snapshot.other_subjects
        for number, outcome in outcomes.items():
            lesson = outcome.after
            trainings[number] = lesson.training
            subjects[number] = lesson.subject
            student = self.person_number[lesson.student.id]
            if lesson.student is not outcome.before.student or outcome.money_moved:
                people[student] = _student_after(outcome, people[student])
            if other := outcome.other_subject:
                if other.key in self._own_trainings[student]:
                    subjects[self._own_trainings[student][other.key]] = other
                else:
                    unchanged = [each for each in others if (each[0], each[1].key) != (student, other.key)]
                    others = frozenset([*unchanged, (student, other)])
        return snapshot._replace(
            trainings=tuple(trainings), subjects=tuple(subjects), people=tuple(people), other_subjects=others
        )

    def step_in_turn(self, snapshot: Snapshot, slot: Slot, days: int) -> Outcome[Lesson]:
        """A training's step, once those ahead of it in the queue have had theirs."""
        student = self.person_at(snapshot, self.person_number[slot.lesson.student.id])
        slot = as_it_now_stands(slot, student) or slot
        return step(slot, days) or Outcome(slot.lesson, slot.lesson)

    def plan(self, snapshot: Snapshot) -> list[Slot | None]:
        """How a day would go for each training that is still open."""
        people = {person.id: self.person_at(snapshot, number) for number, person in enumerate(self.people)}
        fund = ENDLESS if snapshot.fund is None else snapshot.fund
        state = State(self.state.system, characters=people, departed=self.state.departed, fund=fund)
        main_id = self.slots[self.main].lesson.training.id
        schedule = plan_day(self.ruleset, state, filter(None, snapshot.trainings), on_credit=main_id)
        return [schedule[training.id] if training else None for training in snapshot.trainings]

    def plan_main_alone(self, snapshot: Snapshot) -> Slot:
        """How a day would go for the main training, if no other took anyone's time."""
        only_main = [each if number == self.main else None for number, each in enumerate(snapshot.trainings)]
        slot = self.plan(snapshot._replace(trainings=tuple(only_main)))[self.main]
        assert slot
        return slot


def _student_after(outcome: Outcome[Lesson], student: Character) -> Character:
    student = with_changes_of(outcome, student)
    if student.money is None:
        return student
    return replace(student, money=student.money + outcome.money_moved)
