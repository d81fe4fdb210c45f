"""Reading a GCA5 sheet's languages and advantages, and what any trait does to skills."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from math import floor
from xml.etree.ElementTree import Element

from drillyard.base.frozen import replace
from drillyard.base.text import fold
from drillyard.exchange.gca.elements import LIST_ITEM, categories_of, number_of, points_of, text_of, traits_in
from drillyard.exchange.names import typable
from drillyard.exchange.sheets.attribute_names import is_standard_attribute
from drillyard.exchange.sheets.sheet import (
    EIDETIC_MEMORY,
    MAGERY,
    TraitRow,
    check_bonus_count,
    check_row_count,
    skill_title,
    within_range,
)
from drillyard.rules.characters import ZERO
from drillyard.systems.gurps.criteria import ANY_TEXT, Match
from drillyard.systems.gurps.prerequisites import HeldTrait
from drillyard.systems.gurps.state import TraitBonus, split_name
from drillyard.systems.gurps.traits import NATIVE, language_pair

SECTIONS = ("cultures", "advantages", "perks", "disadvantages", "quirks", "features", "templates")
# Such as `+1 to SK:Stealth`. An equals sign in front gives it once, and not for each level.
GIVES = re.compile(
    r'(?P<once>=)?(?P<amount>.+?) to ["(]?(?P<prefix>SK|SP|GR|CL|CO):(?P<name>[^"]+?)"?', re.IGNORECASE
)
GIVES_TO_ATTRIBUTE = re.compile(r'[-+]?[0-9]{1,3} to "?ST:(?P<name>[^":]+)"?', re.IGNORECASE)
WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,3}")
PRICE_LIST = re.compile(r"[0-9]{1,4}(?:/[0-9]{1,4}){1,30}")
SPELL_GROUP = "spells"
SKILL_GROUP = "skills"


class TraitReader:
    """Sorts a sheet's traits into the rows that become subjects, and the others."""

    def __init__(self, character: Element) -> None:
        self.rows: list[TraitRow] = []
        self.others: list[HeldTrait] = []
        self.left_out: list[str] = []
        groups = character.findall("groups/group")
        self._groups = {fold(text_of(group, "name")): list(_members_of(group)) for group in groups}
        self._bonuses = 0
        languages = traits_in(character, "languages")
        traits = [(section, trait) for section in SECTIONS for trait in traits_in(character, section)]
        check_row_count(len(languages) + len(traits))
        self._read_languages(languages)
        for section, trait in traits:
            self._read(trait, is_culture=section == "cultures")

    def _read_languages(self, traits: list[Element]) -> None:
        """A row is for a whole language, or else for its speech or its writing."""
        rows: dict[str, TraitRow] = {}
        for trait in traits:
            speech, writing = (each.name for each in language_pair(typable(text_of(trait, "name"))))
            if not speech:
                continue
            for name in (speech, writing):
                rows.setdefault(name, TraitRow(name=name, level=0, points=ZERO, is_language=True))
            by_extension = {"spoken": [speech], "written": [writing]}
            parts = by_extension.get(fold(text_of(trait, "nameext")), [speech, writing])
            points = max(ZERO, points_of(trait))
            level = min(_level(trait), NATIVE)
            paid_for = int(points) // len(parts)  # With Language Talent, one level less.
            for name in parts:
                rows[name].level = paid_for if 0 < paid_for < level else level
                rows[name].points = points / len(parts)
        self.rows += rows.values()

    def _read(self, trait: Element, *, is_culture: bool) -> None:
        name = typable(text_of(trait, "name"))
        extension = typable(text_of(trait, "nameext"))
        modifiers = [text_of(modifier, "name") for modifier in trait.findall("modifiers/modifier")]
        notes = typable("; ".join(filter(None, [extension, *modifiers])))
        level = _level(trait)
        points = points_of(trait)
        is_talent = any("talent" in fold(label) for label in (name, *categories_of(trait)))
        title = skill_title("Cultural Familiarity", name) if is_culture else skill_title(name, extension)
        bonuses = tuple(self._bonuses_of(trait, title, is_talent=is_talent))
        is_magery = fold(name) in ("magery", "magery 0")
        if is_magery:
            title = MAGERY
            level = level if fold(name) == "magery" else 0
        if name and (points > 0 or bonuses or is_magery or fold(name) == fold(EIDETIC_MEMORY)):
            level_costs = () if _stands_for_an_attribute(trait) else _level_costs(trait, level, points)
            row = TraitRow(
                id=typable(trait.get("idkey", "")),
                name=title,
                level=level,
                points=points,
                is_talent=is_talent and bool(bonuses),
                has_levels=bool(level_costs),
                level_costs=level_costs,
                bonuses=bonuses,
                notes=notes,
            )
            self.rows.append(row)
        elif name:
            self.others.append(HeldTrait(title, level, notes))

    def _bonuses_of(self, trait: Element, title: str, *, is_talent: bool) -> Iterator[TraitBonus]:
        for text in LIST_ITEM.findall(text_of(trait, "ref/gives")):
            form = GIVES.fullmatch(text.strip())
            if not form or " when " in fold(text):  # One with a condition is not always in the level.
                continue
            if "::" in form["name"] or not WHOLE_NUMBER.fullmatch(form["amount"]):
                self.left_out.append(f"the bonus of {title} to {typable(form['name'])}, if learned here")
                continue
            for target in self._targets(form["prefix"].upper(), typable(form["name"])):
                self._bonuses += 1
                check_bonus_count(self._bonuses)
                amount = within_range(int(form["amount"]))
                yield replace(target, amount=amount, per_level=not form["once"], speeds_study=is_talent)

    def _targets(self, prefix: str, name: str) -> Iterator[TraitBonus]:
        """Each is a bonus with only the tests of which skills or spells it is for."""
        if prefix == "CL":
            yield TraitBonus(tag=Match("is", name))
        elif prefix == "CO":
            yield TraitBonus(to_spells=True, college=Match("is", name))
        elif prefix != "GR":
            yield _for_one(*split_name(name), to_spells=prefix == "SP")
        elif fold(name) in self._groups:
            yield from self._groups[fold(name)]
        else:
            self.left_out.append(f"the bonus to the group {name} for new skills")


def _members_of(group: Element) -> Iterator[TraitBonus]:
    for item in group.findall("groupitem"):
        section = fold(text_of(item, "itemtype"))
        if section in (SKILL_GROUP, SPELL_GROUP):
            yield _for_one(text_of(item, "name"), text_of(item, "nameext"), to_spells=section == SPELL_GROUP)


def _for_one(name: str, specialization: str, *, to_spells: bool) -> TraitBonus:
    within = Match("is", typable(specialization)) if specialization else ANY_TEXT
    return TraitBonus(to_spells=to_spells, name=Match("is", typable(name)), specialization=within)


def _level(trait: Element) -> int:
    return within_range(max(0, floor(number_of(trait, "level")))) if text_of(trait, "level") else 1


def _stands_for_an_attribute(trait: Element) -> bool:
    """Such as Extra Hit Points. A level of it would cost points here, and leave HP as it was."""
    gifts = LIST_ITEM.findall(text_of(trait, "ref/gives"))
    forms = (GIVES_TO_ATTRIBUTE.fullmatch(text.strip()) for text in gifts)
    return any(form and is_standard_attribute(form["name"]) for form in forms)


def _level_costs(trait: Element, level: int, points: Decimal) -> tuple[Decimal, ...]:
    """From such as `5/10`. Empty if that does not give the recorded price, or if its levels are named."""
    prices = text_of(trait, "calcs/cost")
    if not PRICE_LIST.fullmatch(prices) or text_of(trait, "calcs/levelnames"):
        return ()
    costs = tuple(Decimal(after - before) for before, after in pairwise([0, *map(int, prices.split("/"))]))
    total = sum(costs[:level]) + max(0, level - len(costs)) * costs[-1]
    return costs if total == points and min(costs) > 0 else ()
