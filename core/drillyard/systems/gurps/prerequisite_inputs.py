"""A character as prerequisites see them, and what they lack for a skill or a spell, in words."""

from collections.abc import Iterator

from drillyard.base.frozen import replace
from drillyard.base.text import count, fold, listing
from drillyard.rules.rule_inputs import Learner
from drillyard.systems.gurps import traits
from drillyard.systems.gurps.attributes import USUAL_NAMES, attribute
from drillyard.systems.gurps.catalogue import definition_of
from drillyard.systems.gurps.criteria import ANY_TEXT, Bounds, Match
from drillyard.systems.gurps.levels import standing
from drillyard.systems.gurps.prerequisites import (
    AT_LEAST_ONE,
    Abilities,
    HeldTrait,
    KnownSkill,
    KnownSpell,
    NeedsAttribute,
    NeedsSkill,
    NeedsSpells,
    NeedsTrait,
    Prerequisite,
    Prerequisites,
    unmet,
)
from drillyard.systems.gurps.state import GurpsDefinition, GurpsLearner

NEGATIONS = {
    "is": "is not",
    "contains": "does not contain",
    "starts with": "does not start with",
    "ends with": "does not end with",
}


def abilities_of(learner: GurpsLearner) -> Abilities:
    """All that the character has but the learner's own subject. A skill counts once it has points."""
    student = learner.student
    state = student.system_state
    imported = state.last_import.skills if state.last_import else {}
    skills = []
    spells = []
    held = list(state.other_traits)
    for key, subject in student.subjects.items():
        if key == learner.subject.key or subject.kind not in ("skill", "trait"):
            continue
        other = Learner(learner.settings, student, subject)
        definition = definition_of(other)
        if subject.kind == "trait":
            held += _as_held(other, definition)
        elif definition.kind == "spell" or definition.colleges:  # A ritual spell is bought as a technique.
            spells += [as_known_spell(definition)] if subject.points else []
        elif subject.points or key in imported:  # GCS counts any skill that is on the sheet.
            skills.append(KnownSkill(*definition.name_and_specialization, standing(other).level or 0))
    for name, level in (("Magery", state.magery), ("Eidetic Memory", state.eidetic)):
        held = _with_level(held, name, level)
    attributes = {
        name: attribute(student, name) for name in (*USUAL_NAMES[student.system], *student.attributes)
    }
    return Abilities(attributes, tuple(held), tuple(skills), tuple(spells), state.tech_level)


def as_known_spell(spell: GurpsDefinition) -> KnownSpell:
    return KnownSpell(spell.plain_name or spell.name, spell.colleges, spell.tags)


def _as_held(learner: GurpsLearner, definition: GurpsDefinition) -> Iterator[HeldTrait]:
    """GCS calls a language `Language: Norse`, and has its level in the notes."""
    trait = learner.subject
    rank = traits.rank(learner)
    if not rank and not trait.points:
        return
    if definition.kind == "language":
        name = definition.plain_name or f"Language: {definition.name_and_specialization[0]}"
        yield HeldTrait(name, rank, f"{trait.notes} {traits.level_named(definition, rank)}".strip())
    else:
        yield HeldTrait(definition.plain_name or definition.name, rank, trait.notes)


def _with_level(held: list[HeldTrait], name: str, level: int) -> list[HeldTrait]:
    """For the two traits whose levels `set` can give, whether or not they are on the sheet."""
    if level and all(fold(trait.name) != fold(name) for trait in held):
        return [*held, HeldTrait(name, level)]
    return [
        replace(trait, level=level) if level and fold(trait.name) == fold(name) else trait for trait in held
    ]


def missing_for(learner: GurpsLearner) -> Prerequisite | None:
    """What the learner lacks. Whoever already has the subject is never questioned."""
    required = definition_of(learner).prerequisites
    if required is None or learner.subject.points or learner.subject.trait_level:
        return None
    return unmet(required, abilities_of(learner))


def in_words(prerequisite: Prerequisite, *, nested: bool = False) -> str:
    if isinstance(prerequisite, Prerequisites):
        parts = dict.fromkeys(in_words(part, nested=True) for part in prerequisite.parts)
        words = listing(parts, "and" if prerequisite.needs_all else "or")
        return f"[{words}]" if nested and len(parts) > 1 else words
    if isinstance(prerequisite, NeedsTrait):
        words = _named("trait", prerequisite.name) + _bounded(prerequisite.level)
        if prerequisite.notes != ANY_TEXT:
            words += _in_brackets(prerequisite.notes)
    elif isinstance(prerequisite, NeedsAttribute):
        words = " + ".join(prerequisite.names) + _bounded(prerequisite.total)
    elif isinstance(prerequisite, NeedsSkill):
        words = _named("skill", prerequisite.name)
        if prerequisite.specialization != ANY_TEXT:
            words += _in_brackets(prerequisite.specialization)
        words += _bounded(prerequisite.level)
    else:
        words = _spells(prerequisite)
    return words if prerequisite.has else f"to be without {words}"


def _named(noun: str, name: Match) -> str:
    if name == ANY_TEXT:
        return f"a {noun}"
    if name.comparison == "is" and not name.negated:
        return f"the {noun} {_as_a_name(name.text)}"
    return f"a {noun} whose name {_tested(name)}"


def _in_brackets(match: Match) -> str:
    return f" (not {match.text})" if match.negated else f" ({match.text})"


def _as_a_name(text: str) -> str:
    """GCS's libraries often write a required name in small letters."""
    return " ".join(word.capitalize() for word in text.split()) if text.islower() else text


def _tested(match: Match) -> str:
    return f'{NEGATIONS[match.comparison] if match.negated else match.comparison} "{match.text}"'


def _bounded(bounds: Bounds) -> str:
    if bounds.least is None and bounds.most is None:
        return ""
    if bounds.most is None:
        words = f"{bounds.least} or more"
    elif bounds.least is None:
        words = f"{bounds.most} or less"
    else:
        words = str(bounds.least) if bounds.least == bounds.most else f"{bounds.least} to {bounds.most}"
    return f" at other than {words}" if bounds.negated else f" at {words}"


def _spells(need: NeedsSpells) -> str:
    quantity = need.quantity
    if need.by == "name" and quantity == AT_LEAST_ONE:
        return _named("spell", need.match)
    noun = "college" if need.by == "college count" else "spell"
    if quantity.least is not None and quantity.most is None and not quantity.negated:
        so_many = count(quantity.least, noun)
    else:
        so_many = f"{noun}s in a number{_bounded(quantity)}"
    if need.by == "college count":
        return f"spells from {so_many}"
    if need.match == ANY_TEXT:
        return so_many
    if need.by == "college" and not need.match.negated:
        return f"{so_many} of the {_as_a_name(need.match.text)} college"
    return f"{so_many} whose {need.by} {_tested(need.match)}"
