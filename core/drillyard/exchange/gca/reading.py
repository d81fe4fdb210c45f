"""Reading a GCA5 file as a character sheet."""

import re
from math import floor
from xml.etree.ElementTree import Element

from drillyard.base.errors import Refusal
from drillyard.base.text import fold
from drillyard.exchange.file_faults import SAVE_AGAIN, FileFault
from drillyard.exchange.names import typable
from drillyard.exchange.sheets.attribute_names import attribute_name
from drillyard.exchange.sheets.sheet import (
    DIFFICULTY_LETTERS,
    MOST_DEFAULTS,
    WILDCARD_LETTER,
    Basis,
    Sheet,
    SkillRow,
    as_decimal,
    check_row_count,
    technique_difficulty,
    within_range,
)

LONGEST_TEXT = 2_000
MOST_POINTS = 10_000
TECHNIQUE = "tech"  # It stands where a skill has its attribute.
ATTRIBUTE_PREFIX = "ST"
NUMBER = re.compile(r"[-+]?[0-9]{1,12}([.,][0-9]{1,20})?")
LIST_ITEM = re.compile(r'(?:"[^"]*+"|\([^()]*+\)|[^,])++')
MODIFIER = r"(?: ?(?P<sign>[-+]) ?(?P<size>[0-9]{1,3}))?"
# Such as `DX - 5`, `"SK:Guns (Rifle)" - 2` or `SK:Karate::parrylevel - 1`.
DEFAULT = re.compile(
    r'"?(?:(?P<prefix>SK|ST|SP):)?(?P<name>[^":@%]+?)(?:::(?P<tag>\w+))?"?' + MODIFIER, re.IGNORECASE
)
# Such as `prereq + 3` or `"SK:Karate::level"`.
LIMIT = re.compile(r'(?:prereq|.*::level"?)' + MODIFIER, re.IGNORECASE)

SkillsById = dict[str | None, Element]


def read_sheet(root: Element) -> Sheet:
    character = root.find("character")
    if character is None or not _traits(character, "attributes"):
        raise Refusal(f"this GCA file holds no character with attributes. {SAVE_AGAIN}")
    attributes = _attribute_values(character)
    rows = _rows(character)
    return Sheet(_text(character, "name"), attributes, _magery(character), rows)


def _traits(character: Element, section: str) -> list[Element]:
    """GCA calls everything on a sheet a trait."""
    return character.findall(f"traits/{section}/trait")


def _text(element: Element, path: str) -> str:
    text = element.findtext(path) or ""
    return " ".join(text[:LONGEST_TEXT].split())


def _number(trait: Element, path: str) -> float:
    text = _text(trait, path) or "0"
    if not NUMBER.fullmatch(text):
        name = typable(_text(trait, "name"))
        cause = f'the {path} of {name} is "{typable(text)}", not a number.'
        raise FileFault(f"line {trait.get('line')}", cause)
    return float(text.replace(",", "."))


def _modifier(form: re.Match[str]) -> int:
    return int(form["sign"] + form["size"]) if form["sign"] else 0


def _attribute_values(character: Element) -> dict[str, int]:
    values: dict[str, int] = {}
    for trait in _traits(character, "attributes"):
        if NUMBER.fullmatch(_text(trait, "score")):  # Separators and notes are attributes too.
            values.setdefault(attribute_name(_text(trait, "name")), floor(_number(trait, "score")))
    return values


def _magery(character: Element) -> int:
    advantages = [each for each in _traits(character, "advantages") if fold(_text(each, "name")) == "magery"]
    total = sum(floor(_number(each, "level")) for each in advantages)
    return within_range(max(0, total))


def _rows(character: Element) -> list[SkillRow]:
    skills = _traits(character, "skills")
    spells = _traits(character, "spells")
    check_row_count(max(len(skills), len(spells)))
    skills_by_id = {trait.get("idkey"): trait for trait in skills}
    rows = [_row(trait, skills_by_id, is_spell=False) for trait in skills]
    rows += [_row(trait, skills_by_id, is_spell=True) for trait in spells]
    return [row for row in rows if row]


def _row(trait: Element, skills_by_id: SkillsById, *, is_spell: bool) -> SkillRow | None:
    """None for a heading, which has neither a difficulty nor a level."""
    attribute, _, letter = _text(trait, "type").casefold().partition("/")
    if letter == "wc":
        letter = WILDCARD_LETTER
    level = floor(_number(trait, "level"))
    if letter not in DIFFICULTY_LETTERS or attribute == "n":  # Its type is N/A.
        if level <= 0:
            return None
        # A combination, or a kind that a data file made up.
        attribute = TECHNIQUE
        letter = "a"
    row = SkillRow(
        id=typable(trait.get("idkey", "")),
        name=_text(trait, "name"),
        specialization=_text(trait, "nameext"),
        attribute=attribute_name(attribute),
        difficulty=DIFFICULTY_LETTERS[letter],
        kind="spell" if is_spell else "skill",
        points=as_decimal(min(max(0, _number(trait, "points")), MOST_POINTS)),
        level=level if level > 0 else None,
        bases=_bases(trait),
    )
    if attribute == TECHNIQUE:
        _complete_technique(row, trait, letter)
    else:
        _complete_skill(row, trait, letter, skills_by_id)
    return row


def _complete_technique(row: SkillRow, trait: Element, letter: str) -> None:
    row.ritual = row.kind == "spell"
    row.kind = "maneuver"
    row.attribute = "IQ" if row.ritual else "DX"
    row.difficulty = technique_difficulty(letter)
    if limit := LIMIT.fullmatch(_text(trait, "calcs/upto") or _text(trait, "ref/upto")):
        row.limit = _modifier(limit)


def _complete_skill(row: SkillRow, trait: Element, letter: str, skills_by_id: SkillsById) -> None:
    row.wildcard = letter == WILDCARD_LETTER
    default_level = floor(_number(trait, "calcs/deflevel"))
    if default_level <= 0:
        return
    row.default_level = default_level
    source = skills_by_id.get(_text(trait, "calcs/deffromid"))
    if source is not None:
        specialization = _text(source, "nameext")
        row.chosen_basis = Basis(_text(source, "name"), 0, is_skill=True, specialization=specialization)


def _bases(trait: Element) -> list[Basis]:
    """A formula is left out. The recorded level makes up for it."""
    texts = LIST_ITEM.findall(_text(trait, "ref/default"))[:MOST_DEFAULTS]
    forms = [DEFAULT.fullmatch(text.strip()) for text in texts]
    return [_basis(form) for form in forms if form]


def _basis(form: re.Match[str]) -> Basis:
    prefix = (form["prefix"] or ATTRIBUTE_PREFIX).upper()
    name = form["name"].strip()
    if prefix == ATTRIBUTE_PREFIX:
        return Basis(attribute_name(name), _modifier(form))
    tag = (form["tag"] or "").casefold()
    return Basis(name, _modifier(form), is_skill=True, defence=tag.startswith(("parry", "block")))
