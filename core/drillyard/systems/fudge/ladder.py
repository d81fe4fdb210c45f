"""The ladder of levels."""

from drillyard.base.frozen import replace
from drillyard.base.value_types import YES_NO, Choice
from drillyard.rules.effects import ChangeSubject, Effects, Say
from drillyard.rules.settings import Settings, house_rule
from drillyard.systems.fudge import messages
from drillyard.systems.fudge.state import FudgeLearner

LADDER = Choice("Terrible", "Poor", "Mediocre", "Fair", "Good", "Great", "Superb", "Amazing", "Legendary")
STANDARD_LADDER = Choice(*(word for word in LADDER.choices if word != "Amazing"))
TERRIBLE = -3
GOOD = 1
SUPERB = 3
VALUES = {word: TERRIBLE + step for step, word in enumerate(LADDER.choices)}

STANDARD = house_rule("fudge.standard_ladder", YES_NO, "no", "Leave out Amazing, so that Legendary is +4.")
START = house_rule("fudge.start", STANDARD_LADDER, "Poor", "The level at which a new skill starts.")


def ladder_in_use(settings: Settings) -> Choice:
    return STANDARD_LADDER if settings.rule(STANDARD) else LADDER


def value_of(settings: Settings, word: str) -> int:
    if word == "Legendary" and settings.rule(STANDARD):
        return VALUES["Amazing"]  # Legendary moves down into the gap.
    return VALUES[word]


def word_for(settings: Settings, level: int) -> str:
    """A level's word, or its distance from the nearer end of the ladder."""
    words = ladder_in_use(settings).choices
    step = level - TERRIBLE
    nearest_step = min(max(step, 0), len(words) - 1)
    beyond = step - nearest_step
    return f"{words[nearest_step]}{beyond:+}" if beyond else words[nearest_step]


def level_of(learner: FudgeLearner) -> int:
    return value_of(learner.settings, learner.subject.grade or learner.settings.rule(START))


def next_word(learner: FudgeLearner) -> str | None:
    """The level that training leads to, which skips Amazing."""
    return word_after(learner.settings, level_of(learner))


def word_after(settings: Settings, level: int) -> str | None:
    if level >= value_of(settings, "Legendary"):
        return None
    return "Legendary" if level >= SUPERB else word_for(settings, level + 1)


def gain_level(learner: FudgeLearner) -> Effects:
    if grade := next_word(learner):
        yield ChangeSubject(replace(learner.subject, grade=grade, task_points=0))
        yield Say(messages.RISES(skill=learner.subject.name, level=grade))
