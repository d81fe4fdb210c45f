"""What `status --json` prints. Users' scripts rely on these fields."""

from collections.abc import Iterator
from typing import Any

from drillyard.campaign.view import TrainingView, View
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character, Training
from drillyard.rules.registry import SYSTEMS

CHARACTER_FIELDS = (
    "name", "system", "money", "points", "status", "wounded", "wage", "upkeep", "player", "npc", "dice",
    "background",
)  # fmt: skip


def _skill_data(learner: Learner) -> dict[str, Any]:
    skill = learner.skill
    return {
        "name": skill.name,
        "level": learner.system.level_in_play(learner),
        "points": skill.points,
        "study_points": skill.study_points,
        "blocked": skill.blocked,
        "rights": sum(right.times for right in skill.rights),
    } | {
        param.name: getattr(skill, param.name) for param in learner.system.skill_keys if param.name != "level"
    }


def _character_data(view: View, character: Character) -> dict[str, Any]:
    system = SYSTEMS[character.system]
    fields = (*CHARACTER_FIELDS, *(trait.name for trait in system.traits))
    attributes = system.attribute_keys(view.campaign.known_world, character)
    return {name: getattr(character, name) for name in fields} | {
        "attributes": {param.name: param.read(param.default) for param in attributes},
        "skills": [_skill_data(learner) for learner in view.sheet(character)],
    }


def _training_data(view: View, row: TrainingView) -> dict[str, Any]:
    lesson = row.lesson
    return {
        "student": lesson.student.name,
        "skill": lesson.skill.name,
        "method": lesson.method.name,
        "state": row.state,
        "reason": row.reason,
        "teacher": lesson.teacher_name,
        "goal": row.goal,
        "progress": row.progress._asdict(),
        "next_roll": row.roll and row.roll._asdict(),
    }


def status_data(view: View, roster: list[Character], queue: list[Training]) -> Iterator[dict[str, Any]]:
    yield {
        "day": view.day,
        "date": view.campaign.date(view.day) or None,
        "characters": [_character_data(view, character) for character in roster],
        "trainings": [_training_data(view, view.training(training)) for training in queue],
    }
