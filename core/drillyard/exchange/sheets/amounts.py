"""All that can be gained on a sheet or here, as named amounts that can be added and subtracted.

For each subject there is what has gone into it, and its hours. What has gone into a skill is its points,
and into a trait its levels. For an attribute it is the levels above its base, so that raising IQ is no gain
in Will. The names are written into sheets, so they must never change.
"""

from collections.abc import Mapping
from decimal import Decimal

from drillyard.base.text import fold
from drillyard.rules.characters import ZERO, Level
from drillyard.systems.gurps import traits
from drillyard.systems.gurps.attributes import USUAL_ATTRIBUTE
from drillyard.systems.gurps.state import BASED_ON, GurpsCharacter, LastImport

UNSPENT = "unspent points"
TOTAL = "total points"
PAID = "points paid"  # Here, out of the unspent ones.


class Amounts(dict[str, Decimal]):
    """One that is not listed is zero."""

    def __missing__(self, name: str) -> Decimal:
        return ZERO

    def __sub__(self, other: Mapping[str, Decimal]) -> "Amounts":
        differences = {name: self[name] - other.get(name, ZERO) for name in sorted({*self, *other})}
        return Amounts(differences).without_zeros()

    def without_zeros(self) -> "Amounts":
        return Amounts({name: amount for name, amount in self.items() if amount})

    def progress_in(self, key: str) -> tuple[Decimal, Decimal]:
        """For comparing: a point or a level is worth more than the hours that it used up."""
        return self[put_into(key)], self[hours_in(key)]

    @property
    def subject_keys(self) -> set[str]:
        return {name.partition("in ")[2] for name in self if name.startswith(("in ", "hours in "))}


def put_into(key: str) -> str:
    return f"in {key}"


def hours_in(key: str) -> str:
    return f"hours in {key}"


def amounts_of(character: GurpsCharacter) -> Amounts:
    amounts = _of_attributes(character.attributes)
    for key, subject in character.subjects.items():
        if subject.kind in ("skill", "trait"):
            amounts[put_into(key)] = (
                subject.points if subject.kind == "skill" else Decimal(subject.trait_level)
            )
        amounts[hours_in(key)] = subject.study_hours
    amounts[put_into(traits.MAGERY)] = Decimal(character.system_state.magery)
    amounts[put_into(traits.EIDETIC_MEMORY)] = Decimal(character.system_state.eidetic)
    amounts[UNSPENT] = character.points
    return amounts


def amounts_on(sheet: LastImport) -> Amounts:
    amounts = _of_attributes(sheet.attributes)
    for key, line in sheet.skills.items():
        if put_into(key) not in amounts:  # An attribute's line has only its hours.
            amounts[put_into(key)] = line.points if line.trait_level is None else Decimal(line.trait_level)
        amounts[hours_in(key)] = line.study_hours
    amounts[put_into(traits.MAGERY)] = Decimal(sheet.magery)
    if sheet.total_points is not None:
        amounts[TOTAL] = sheet.total_points
        amounts[UNSPENT] = sheet.unspent_points
    return amounts


def _of_attributes(attributes: Mapping[str, Level]) -> Amounts:
    amounts = Amounts()
    for name, level in attributes.items():
        amounts[put_into(fold(name))] = Decimal(int(level) - base_of(name, attributes))
    return amounts


def base_of(name: str, attributes: Mapping[str, Level]) -> int:
    """What an attribute would be with nothing put into it."""
    return int(attributes.get(BASED_ON.get(name, ""), USUAL_ATTRIBUTE))
