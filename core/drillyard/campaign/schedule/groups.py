"""Groups of characters who are tied together by teaching or by shared work. No group can affect another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from drillyard.campaign.model.state import State
from drillyard.rules.trainings import Training


def groups_of(state: State, characters: Iterable[str]) -> Iterator[set[str]]:
    """These characters, each group with everyone who is tied to it."""
    ties: defaultdict[str, list[str]] = defaultdict(list)
    for training in state.trainings.values():
        for other in training.people[1:]:
            ties[training.student].append(other)
            ties[other].append(training.student)
    grouped: set[str] = set()
    for character in characters:
        if character in grouped:
            continue
        group = {character}
        unvisited = [character]
        while unvisited:
            newly_tied = set(ties[unvisited.pop()]) - group
            group |= newly_tied
            unvisited += newly_tied
        grouped |= group
        yield group


def related_trainings(state: State, *characters: str) -> list[Training]:
    """The trainings that can affect those of these characters."""
    people = {person for group in groups_of(state, characters) for person in group}
    return [training for training in state.trainings.values() if training.student in people]
