"""A character's attributes, and the price of raising one."""

from decimal import Decimal

from drillyard.base.value_types import HIGHEST_LEVEL, Amount
from drillyard.rules.effects import ChangeAttribute, Effects
from drillyard.rules.settings import house_rule
from drillyard.systems.gurps.state import BASED_ON, FOURTH, THIRD, GurpsCharacter, GurpsLearner

USUAL_ATTRIBUTE = 10

FOURTH_EDITION_PRICES = {"ST": 10, "DX": 20, "IQ": 20, "HT": 10, "Will": 5, "Per": 5, "FP": 3, "HP": 2}
# The third edition's cost of a score when a character is made.
THIRD_EDITION_COSTS = {
    6: -30, 7: -20, 8: -15, 9: -10, 10: 0, 11: 10, 12: 20, 13: 30, 14: 45, 15: 60, 16: 80, 17: 100, 18: 125,
}  # fmt: skip
EACH_BELOW_THE_TABLE = 10
EACH_ABOVE_THE_TABLE = 25
USUAL_NAMES = {THIRD: ("ST", "DX", "IQ", "HT"), FOURTH: tuple(FOURTH_EDITION_PRICES)}

MULTIPLE_IN_PLAY = house_rule(
    "gurps3.attribute_multiple",
    Amount("0.1", 100),
    2,
    "Raising a gurps3 attribute costs this many times what it would for a new character.",
)


def attribute(character: GurpsCharacter, name: str) -> int:
    if name in BASED_ON and name not in character.attributes:
        name = BASED_ON[name]
    return int(character.attributes.get(name, USUAL_ATTRIBUTE))


def price_of_next_level(learner: GurpsLearner) -> Decimal | None:
    """None for an attribute of an imported sheet that gave no price."""
    student = learner.student
    name = learner.subject.name
    on_sheet = student.system_state.attribute_costs or {}
    if name in on_sheet:
        return on_sheet[name]
    if name not in USUAL_NAMES[student.system]:
        return None
    if student.system == FOURTH:
        return Decimal(FOURTH_EDITION_PRICES[name])
    return _third_edition_step(attribute(student, name)) * learner.settings.rule(MULTIPLE_IN_PLAY)


def _third_edition_step(score: int) -> int:
    if score < min(THIRD_EDITION_COSTS):
        return EACH_BELOW_THE_TABLE
    if score >= max(THIRD_EDITION_COSTS):
        return EACH_ABOVE_THE_TABLE
    return THIRD_EDITION_COSTS[score + 1] - THIRD_EDITION_COSTS[score]


def raise_by_one(character: GurpsCharacter, name: str) -> Effects:
    """What is based on it rises too. One that has no value of its own follows by itself."""
    followers = [each for each, base in BASED_ON.items() if base == name and each in character.attributes]
    for each in (name, *followers):
        yield ChangeAttribute(each, min(attribute(character, each) + 1, HIGHEST_LEVEL))
