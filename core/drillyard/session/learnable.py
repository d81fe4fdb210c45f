"""What a character could train in, as a list to search."""

from contextlib import suppress
from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments
from drillyard.base.text import fold
from drillyard.campaign.lookup import CampaignLookup
from drillyard.commands.parameters import PARTY, SKILL
from drillyard.commands.party import party_named
from drillyard.rules.characters import Level
from drillyard.session.choices import best_first, choices_for


class LearnableRow(NamedTuple):
    """One subject, as it stands for the student."""

    name: str
    level: Level | None = None
    definition: str = ""
    is_on_sheet: bool = False
    is_in_training: bool = False


class Learnable:
    """A row is worked out only when it is asked for, since a skill library may hold thousands."""

    def __init__(self, lookup: CampaignLookup, students: str) -> None:
        arguments = Arguments({PARTY.key: students})
        self._lookup = lookup
        self._student = party_named(lookup, arguments)[0]
        methods = lookup.ruleset.system_of(self._student).methods
        attributes = {name for method in methods for name in method.attributes}
        self._names = sorted(choices_for(lookup, SKILL, arguments), key=lambda name: name in attributes)

    def names(self, typed: str) -> list[str]:
        """With nothing typed, those on the sheet come first, and the attributes last."""
        return best_first(self._names, typed)

    def row(self, name: str) -> LearnableRow:
        lookup = self._lookup
        with suppress(Refusal):
            learner = lookup.learner(self._student, name)
            system = lookup.ruleset.system_of(self._student)
            kind = learner.subject.kind
            return LearnableRow(
                name=learner.subject.name,
                level=lookup.ruleset.level_in_play(learner),
                definition=system.describe(system.definition_of(learner)) if kind == "skill" else kind,
                is_on_sheet=fold(name) in self._student.subjects,
                is_in_training=lookup.training_in(self._student, name) is not None,
            )
        return LearnableRow(name)
