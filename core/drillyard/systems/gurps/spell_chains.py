"""The fewest spells that lead to a skill or a spell, in an order in which they can be learned."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from drillyard.base.frozen import replace
from drillyard.base.text import fold
from drillyard.rules.settings import Settings
from drillyard.systems.gurps.catalogue import definition_of
from drillyard.systems.gurps.prerequisite_inputs import abilities_of, as_known_spell, in_words, missing_for
from drillyard.systems.gurps.prerequisites import (
    Abilities,
    NeedsSpells,
    Prerequisite,
    Prerequisites,
    spells_counted,
    unmet,
)
from drillyard.systems.gurps.state import GurpsDefinition, GurpsLearner

MOST_TRIES = 1_500  # A need for any ten spells can be met in too many ways to try them all.
LONGEST_CHAIN = 50

Spells = tuple[GurpsDefinition, ...]


class Chain(NamedTuple):
    """Spells to learn, in order."""

    spells: Spells
    is_shortest: bool  # False if the search was cut short, so that there may be a shorter one.
    also_needed: tuple[Prerequisite, ...]  # What no spell can give, such as Magery.


def way_in_words(learner: GurpsLearner, known: Settings) -> Iterator[str]:
    """What the learner lacks, and the spells among the `known` definitions that would supply it."""
    missing = missing_for(learner)
    if missing is None:
        return
    yield f"{learner.student.name} first needs {in_words(missing)}."
    spells = _unlearned_spells(learner, known)
    chain = shortest_chain(definition_of(learner), abilities_of(learner), spells)
    if chain is None:
        yield "The campaign's spells do not lead there. Import a library that has those that are missing."
    elif chain.spells:
        names = " → ".join([*(spell.name for spell in chain.spells), learner.subject.name])
        yield f"{'The shortest chain' if chain.is_shortest else 'The shortest chain found'}: {names}."
        if chain.also_needed:
            yield f"That also takes {in_words(Prerequisites(chain.also_needed))}."


def _unlearned_spells(learner: GurpsLearner, known: Settings) -> list[GurpsDefinition]:
    """The sheet's own definition of a spell goes before the campaign's."""
    student = learner.student
    spells = {}
    for definition in known.definitions.values():
        if isinstance(definition, GurpsDefinition) and definition.system == student.system:
            spells[fold(definition.name)] = definition
    for key, subject in student.subjects.items():
        if subject.points:
            spells.pop(key, None)
        elif subject.definition:
            spells[key] = subject.definition
    return [spell for spell in spells.values() if spell.kind == "spell"]


def shortest_chain(
    goal: GurpsDefinition, abilities: Abilities, spells: Iterable[GurpsDefinition]
) -> Chain | None:
    """One that takes nothing but spells if there is such a one. None if these spells do not lead there."""
    to_learn = sorted(spells, key=lambda spell: (_spells_asked_for(spell.prerequisites), spell.name))
    for takes_more in (False, True):
        search = _Search(abilities, to_learn, takes_more=takes_more)
        found = search.shortest(goal)
        if found is not None:
            return Chain(found, search.tries < MOST_TRIES, _also_needed(abilities, (*found, goal)))
    return None


def _spells_asked_for(prerequisite: Prerequisite | None) -> int:
    """A rough measure of how far off a spell is, so that near ones are tried first."""
    if isinstance(prerequisite, Prerequisites):
        parts = [_spells_asked_for(part) for part in prerequisite.parts]
        return sum(parts) if prerequisite.needs_all else min(parts, default=0)
    return prerequisite.quantity.least or 0 if isinstance(prerequisite, NeedsSpells) else 0


def _after(abilities: Abilities, learned: Spells) -> Abilities:
    return abilities._replace(spells=(*abilities.spells, *map(as_known_spell, learned)))


def _also_needed(abilities: Abilities, chain: Spells) -> tuple[Prerequisite, ...]:
    missing: list[Prerequisite] = []
    for place, spell in enumerate(chain):
        lack = spell.prerequisites and unmet(spell.prerequisites, _after(abilities, chain[:place]))
        if isinstance(lack, Prerequisites) and lack.needs_all:
            missing += lack.parts
        elif lack:
            missing.append(lack)
    return tuple(dict.fromkeys(missing))


class _Search:
    """Tries every way, depth first, and gives up each that is already as long as the best so far."""

    def __init__(self, abilities: Abilities, spells: list[GurpsDefinition], *, takes_more: bool) -> None:
        """With `takes_more`, whatever is not a spell is taken as met."""
        self.tries = 0
        self._abilities = abilities
        self._spells = spells
        self._takes_more = takes_more
        self._too_long = LONGEST_CHAIN + 1
        self._matching: dict[NeedsSpells, list[GurpsDefinition]] = {}

    def shortest(self, goal: GurpsDefinition) -> Spells | None:
        best = None
        for chain in self._ways(goal.prerequisites or Prerequisites(), (), (goal,)):
            if len(chain) < self._too_long:
                best = chain
                self._too_long = len(chain)
        return best

    def _ways(self, need: Prerequisite, learned: Spells, waiting: Spells) -> Iterator[Spells]:
        """Each longer chain that meets the need. `waiting` is the goal, and the spells that wait for this."""
        self.tries += 1
        if self.tries >= MOST_TRIES:
            return
        missing = unmet(need, _after(self._abilities, learned))
        if missing is None:
            yield learned
        elif isinstance(missing, NeedsSpells):
            yield from self._with_more_spells(missing, learned, waiting)
        elif not isinstance(missing, Prerequisites):
            if self._takes_more:
                yield learned
        elif missing.needs_all:
            first, *others = sorted(missing.parts, key=_spells_asked_for)
            for chain in self._ways(first, learned, waiting):
                yield from self._ways(replace(missing, parts=tuple(others)), chain, waiting)
        else:
            for part in sorted(missing.parts, key=_spells_asked_for):
                yield from self._ways(part, learned, waiting)

    def _with_more_spells(self, need: NeedsSpells, learned: Spells, waiting: Spells) -> Iterator[Spells]:
        known = _after(self._abilities, learned).spells
        counted = spells_counted(need, known)
        lacking = (need.quantity.least or 0) - counted
        if not need.has or lacking <= 0:
            return  # It asks for fewer spells, and learning more is no help.
        fewest_more = 1 if need.by == "college count" else lacking  # One spell may be of several colleges.
        taken = {fold(spell.name) for spell in (*learned, *waiting)}
        for spell in self._spells_for(need):
            length = len(learned) + len(waiting) - 1 + fewest_more
            if length >= self._too_long or self.tries >= MOST_TRIES:
                return
            if fold(spell.name) in taken:
                continue
            if (
                need.by == "college count"
                and spells_counted(need, (*known, as_known_spell(spell))) == counted
            ):
                continue
            for chain in self._ways(spell.prerequisites or Prerequisites(), learned, (*waiting, spell)):
                yield from self._ways(need, (*chain, spell), waiting)

    def _spells_for(self, need: NeedsSpells) -> list[GurpsDefinition]:
        if need not in self._matching:
            matching = [spell for spell in self._spells if spells_counted(need, (as_known_spell(spell),))]
            self._matching[need] = matching
        return self._matching[need]
