"""Turning what a finished run of steps has changed into effects, and into words for the log."""

from collections.abc import Iterator

from drillyard.base.messages import Message
from drillyard.base.text import fold, listing
from drillyard.rules.effects import ChangeAttribute, ChangeOtherSubject, ChangeSubject, Effect, MoveMoney
from drillyard.rules.files import messages
from drillyard.rules.files.scope import Scope
from drillyard.rules.files.sheets import Sheet, SkillAtHand
from drillyard.rules.files.state import FileSkill
from drillyard.rules.files.steps import Run
from drillyard.rules.files.values import shown


def changes_of(before: Scope, after: Scope, run: Run) -> Iterator[Effect]:
    was = before.sheet.character
    now = after.sheet.character
    for name, level in now.attributes.items():
        if was.attributes.get(name) != level:
            yield ChangeAttribute(name, level)
    if after.skill:
        key = fold(after.skill.name)
        subject = now.subjects.get(key)
        if subject and subject != was.subjects.get(key):
            yield ChangeSubject(subject) if key == after.learner.subject.key else ChangeOtherSubject(subject)
    if run.earned:
        yield MoveMoney(run.earned)


def moves_in_level(before: Scope, after: Scope) -> Iterator[Message]:
    skill = after.skill
    if skill is None or after.sheet is before.sheet:
        return
    level = after.sheet.level_shown(skill)
    if level is not None and level != before.sheet.level_shown(skill):
        has_risen = after.sheet.skill_number(skill, "level") > before.sheet.skill_number(skill, "level")
        yield (messages.RISES if has_risen else messages.FALLS)(name=skill.name, level=str(level))


def other_changes(before: Scope, after: Scope, run: Run) -> Iterator[Message]:
    skill = after.skill
    numbers = [f"{name} {shown(value)}" for name, value in after.values.items() if value != before[name]]
    if after.sheet is not before.sheet:
        numbers = [*_character_numbers(before.sheet, after.sheet, skill), *numbers]
        for name in _skill_numbers(before.sheet, after.sheet, skill) if skill else ():
            assert skill
            value = after.sheet.skill_number(skill, name)
            if name != "xp":
                numbers.append(f"{name} {shown(value)}")
            elif value:
                price = after.sheet.skill_number(skill, "price")
                yield messages.XP_IS_NOW(name=skill.name, xp=shown(value), price=shown(price))
    if numbers:
        yield messages.NUMBERS_ARE_NOW(numbers=listing(name.replace("_", " ") for name in numbers))
    if run.earned:
        yield (messages.EARNS if run.earned > 0 else messages.PAYS)(amount=abs(run.earned))


def _character_numbers(before: Sheet, after: Sheet, skill: SkillAtHand | None) -> Iterator[str]:
    for name, level in after.character.attributes.items():
        is_the_level = skill and skill.is_attribute and fold(skill.name) == fold(name)
        if not is_the_level and before.character.attributes.get(name) != level:
            yield f"{name} {level}"


def _skill_numbers(before: Sheet, after: Sheet, skill: SkillAtHand) -> list[str]:
    """The names of those that have changed, besides the level."""
    subject = after.character.subjects.get(fold(skill.name))
    names = [name for name, _ in subject.numbers if name != "level"] if isinstance(subject, FileSkill) else []
    return [name for name in names if before.skill_number(skill, name) != after.skill_number(skill, name)]
