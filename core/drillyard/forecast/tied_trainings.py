"""Whole groups of trainings, as far as one actor may know them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from drillyard.forecast.incremental_work import Sliced
from drillyard.forecast.related_trainings import Causes, RelatedSearch, RestsOnHidden
from drillyard.forecast.schedule_index import IndexedTraining
from drillyard.rules.characters import Character

TRAININGS_A_SLICE = 10

Effects = Mapping[IndexedTraining, list[IndexedTraining]]  # For each, those on which it bears directly.


class Tied(NamedTuple):
    """People who are tied by teaching, shared work or the fund, with their unpaused trainings."""

    people: list[Character]
    trainings: list[IndexedTraining]


def tied_to(search: RelatedSearch, person: Character) -> Tied:
    """No tie is followed to, or through, someone whom the actor may not see."""
    index = search.index
    people = [person]
    found = {person.id}
    trainings = []
    has_met_the_fund = False
    for each in people:  # The list grows as it is read.
        own = index.own_trainings(each)
        trainings += own
        shared = own + index.unpaused(index.assisted_by(each))
        if not has_met_the_fund and any(training.training.from_fund for training in own):
            has_met_the_fund = True
            shared += index.paid_by_fund
        for training in shared:
            if not search.lookup.sees(training.training.student):
                continue
            for other in training.lesson.people:
                if other.id not in found and search.lookup.sees(other.id):
                    found.add(other.id)
                    people.append(other)
    return Tied(people, trainings)


def known_causes(
    search: RelatedSearch, trainings: Iterable[IndexedTraining]
) -> Sliced[dict[IndexedTraining, Causes]]:
    """The causes of each training of a group, leaving out those that rest on someone hidden."""
    causes = {}
    hidden = []
    for number, each in enumerate(trainings, 1):
        try:
            causes[each] = search.causes_of(each)
        except RestsOnHidden:
            hidden.append(each)
        if number % TRAININGS_A_SLICE == 0:
            yield
    effects = effects_of(causes)
    hidden += [cause for cause in effects if cause not in causes]  # Those of a teacher with open odds.
    unknown = with_all_affected(hidden, effects)
    return {each: its_causes for each, its_causes in causes.items() if each not in unknown}


def effects_of(causes: Mapping[IndexedTraining, Causes]) -> Effects:
    effects = defaultdict(list)
    for each, its_causes in causes.items():
        for cause in its_causes.of_any_kind:
            effects[cause].append(each)
    return effects


def with_all_affected(trainings: Iterable[IndexedTraining], effects: Effects) -> set[IndexedTraining]:
    """These trainings, and all on which they bear, however indirectly."""
    affected = set(trainings)
    unread = list(affected)
    while unread:
        newly_affected = set(effects.get(unread.pop(), ())) - affected
        affected |= newly_affected
        unread += newly_affected
    return affected
