"""Reading GCA's prerequisites, such as `(Purify Air | Seek Air), ST:Magery = 1`.

A bar parts alternatives, and within each a comma parts what is all needed. Brackets group.
"""

import re

from drillyard.base.text import fold
from drillyard.exchange.names import typable
from drillyard.exchange.sheets.attribute_names import STANDARD_ATTRIBUTES, attribute_name
from drillyard.exchange.sheets.sheet import DEEPEST_PREREQUISITE, MAGERY
from drillyard.systems.gurps.criteria import ANY_NUMBER, ANY_TEXT, Bounds, Match
from drillyard.systems.gurps.prerequisites import (
    Need,
    NeedsAttribute,
    NeedsSkill,
    NeedsSpells,
    NeedsTrait,
    Prerequisite,
    Prerequisites,
)
from drillyard.systems.gurps.state import split_name

NEED = re.compile(
    r'["{]?(?:(?P<prefix>[A-Z]{2}):)?(?P<name>[^:=<>@"{}]+?)["}]?'
    r"(?: ?>?= ?(?P<least>[0-9]{1,3})(?P<points> ?pts)?)?",
    re.IGNORECASE,
)
SO_MANY = re.compile(r"(?P<least>[0-9]{1,3}) (?:CO:)?(?P<what>[^:=]+)", re.IGNORECASE)
MAGERY_OF = re.compile(r"magery(?: (?P<zero>0)| (?P<college>.+))?", re.IGNORECASE)
BLANK = re.compile(r"\[.*\]|%.*%")
TRAIT_PREFIXES = ("AD", "PE", "DI", "QU", "FE", "TE", "LA", "CU")
ALWAYS_MET = Prerequisites()


class NeedsReader:
    """Reads one row's. A part that cannot be judged here, such as a formula, counts as met."""

    def __init__(self, *, is_of_spell: bool) -> None:
        self.has_left_something_out = False
        self._usual_prefix = "SP" if is_of_spell else "SK"

    def read(self, text: str) -> Prerequisites | None:
        whole = self._alternatives(text, 0) if text else ALWAYS_MET
        if whole == ALWAYS_MET:
            return None
        return whole if isinstance(whole, Prerequisites) else Prerequisites((whole,))

    def _alternatives(self, text: str, depth: int) -> Prerequisite:
        # One that still has a blank to fill in can never be met.
        texts = [each for each in _split(text, "|") if "," in each or not BLANK.search(each)]
        parts = [self._all_of(each, depth) for each in texts]
        if not parts or ALWAYS_MET in parts:
            return ALWAYS_MET
        return parts[0] if len(parts) == 1 else Prerequisites(tuple(parts), needs_all=False)

    def _all_of(self, text: str, depth: int) -> Prerequisite:
        parts = [self._part(each, depth) for each in _split(text, ",")]
        needed = tuple(part for part in parts if part != ALWAYS_MET)
        return needed[0] if len(needed) == 1 else Prerequisites(needed)

    def _part(self, text: str, depth: int) -> Prerequisite:
        is_group = text.startswith("(") and text.endswith(")")
        if is_group and depth < DEEPEST_PREREQUISITE // 2:
            return self._alternatives(text[1:-1], depth + 1)
        need = None if is_group else self._need(text)
        if need is None:
            self.has_left_something_out = True
        return ALWAYS_MET if need is None else need

    def _need(self, text: str) -> Prerequisite | None:
        if so_many := SO_MANY.fullmatch(text):
            return _spells(int(so_many["least"]), so_many["what"])
        form = NEED.fullmatch(text)
        if not form or BLANK.search(text):
            return None
        prefix = (form["prefix"] or self._usual_prefix).upper()
        name = typable(form["name"])
        least = int(form["least"]) if form["least"] and not form["points"] else None
        if prefix in ("ST", "AD") and (magery := MAGERY_OF.fullmatch(name)):
            return ALWAYS_MET if least == 0 else _magery(magery, least)
        level = ANY_NUMBER if least is None else Bounds(least=least)
        if prefix == "ST" and attribute_name(name) in STANDARD_ATTRIBUTES.values():
            return NeedsAttribute((attribute_name(name),), level)
        if prefix in TRAIT_PREFIXES:
            return NeedsTrait(Match("starts with", name), level if least and least > 1 else ANY_NUMBER)
        if prefix == "SK":
            plain_name, specialization = split_name(name)
            return NeedsSkill(
                Match("is", plain_name), Match("is", specialization) if specialization else ANY_TEXT, level
            )
        return NeedsSpells("name", Match("is", name)) if prefix == "SP" else None


def _magery(form: re.Match[str], least: int | None) -> NeedsTrait:
    level = ANY_NUMBER if form["zero"] or least is None else Bounds(least=least)
    college = Match("contains", form["college"]) if form["college"] else ANY_TEXT
    return NeedsTrait(Match("is", MAGERY), level, college)


def _spells(least: int, what: str) -> Need:
    if fold(what) == "colleges":
        return NeedsSpells("college count", quantity=Bounds(least=least))
    if fold(what) == "spells":
        return NeedsSpells(quantity=Bounds(least=least))
    return NeedsSpells("college", Match("is", typable(what)), Bounds(least=least))


def _split(text: str, separator: str) -> list[str]:
    """At each separator that is outside all brackets and quotes."""
    parts = [""]
    depth = 0
    is_quoted = False
    for letter in text:
        is_quoted ^= letter == '"'
        depth += (letter in "({") - (letter in ")}")
        if letter == separator and not depth and not is_quoted:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]
