"""The ladder of levels. A level is saved as its word, so that a change of ladder loses nothing."""

from drillyard.rules.learner import Learner
from drillyard.rules.values import YES_NO, Choice
from drillyard.rules.world import World, house_rule

LADDER = Choice("Terrible", "Poor", "Mediocre", "Fair", "Good", "Great", "Superb", "Amazing", "Legendary")
STANDARD_LADDER = Choice(*(word for word in LADDER.choices if word != "Amazing"))
TERRIBLE, GOOD, SUPERB = -3, 1, 3
VALUES = {word: TERRIBLE + step for step, word in enumerate(LADDER.choices)}

STANDARD = house_rule("fudge.standard_ladder", YES_NO, "no", "Leave out Amazing, so that Legendary is +4.")
START = house_rule("fudge.start", STANDARD_LADDER, "Poor", "The level at which a new skill starts.")


def ladder(world: World) -> Choice:
    return STANDARD_LADDER if world.rule(STANDARD) else LADDER


def value(world: World, word: str) -> int:
    if word == "Legendary" and world.rule(STANDARD):
        return VALUES["Amazing"]  # Legendary moves down into the gap.
    return VALUES[word]


def word(world: World, level: int) -> str:
    """A level's word, or its distance from the nearer end of the ladder."""
    words = ladder(world).choices
    step = min(max(level - TERRIBLE, 0), len(words) - 1)
    beyond = level - TERRIBLE - step
    return f"{words[step]}{beyond:+}" if beyond else words[step]


def level_of(learner: Learner) -> int:
    return value(learner.world, learner.skill.grade or learner.world.rule(START))


def next_word(learner: Learner) -> str | None:
    level = level_of(learner)
    if level >= value(learner.world, "Legendary"):
        return None
    return "Legendary" if level >= SUPERB else word(learner.world, level + 1)


def gain_level(learner: Learner) -> None:
    if grade := next_word(learner):
        learner.change_skill(grade=grade, task_points=0)
        learner.say(f"{learner.skill.name} rises to {grade}.")
