"""Why a wounded student's training stands still, in any game."""

from drillyard.base.messages import Template
from drillyard.rules.characters import Character
from drillyard.rules.method import Obstacle

WOUNDED_UNTIL = Template(
    "reason.wounded-until", "{student} is wounded until day {day}. It goes on the day after."
)


def stalled_by_wounds(student: Character, untimed: Template) -> Obstacle:
    """`untimed` is the game's own message, for wounds that do not heal by themselves."""
    if student.wounds_end is None:
        return Obstacle(untimed(student=student.name))
    return Obstacle(WOUNDED_UNTIL(student=student.name, day=student.wounds_end))
