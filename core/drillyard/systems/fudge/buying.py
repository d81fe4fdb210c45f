"""Spending earned points on the next level of a skill or an attribute."""

from decimal import Decimal

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.rules.effects import ChangeAttribute, ChangeSubject, Effect, Say, SpendPoints
from drillyard.rules.system import Purchase
from drillyard.systems.fudge import messages
from drillyard.systems.fudge.ladder import word_after
from drillyard.systems.fudge.state import FudgeLearner
from drillyard.systems.fudge.task import POINTS_TO_REACH

TASK_POINTS_PER_POINT = 5
ATTRIBUTE_MULTIPLE = 3


def purchase(learner: FudgeLearner, present_level: int) -> Purchase:
    """The price follows the task table. Task points that are already earned stay."""
    subject = learner.subject
    word = word_after(learner.settings, present_level)
    if word is None:
        raise Refusal(f"{subject.name} is Legendary, and can rise no further.")
    price = Decimal(learner.settings.rule(POINTS_TO_REACH[word])) / TASK_POINTS_PER_POINT
    rise: Effect
    if subject.kind == "attribute":
        price *= ATTRIBUTE_MULTIPLE
        rise = ChangeAttribute(subject.name, word)
    else:
        rise = ChangeSubject(replace(subject, grade=word))
    said = messages.BUYS(skill=subject.name, level=word, price=price)
    return Purchase(price, [rise, SpendPoints(price), Say(said)])
