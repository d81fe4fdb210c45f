"""Reading GCS's character sheets and skill libraries."""

from collections.abc import Iterator
from itertools import islice
from math import floor
from typing import Any

from drillyard.exchange import gcs_format as gcs
from drillyard.exchange.documents import Misread, shaped
from drillyard.exchange.gcs_traits import LearningBonuses, enabled, filled, magery
from drillyard.exchange.names import attribute_name, plain
from drillyard.exchange.sheet import DIFFICULTY_LETTERS, MOST_DEFAULTS, Basis, Row, Sheet, exact, require_few
from drillyard.base.errors import Refusal
from drillyard.systems.gurps.costs import DIFFICULTIES
from drillyard.systems.gurps.levels import USUAL_ATTRIBUTE

OLDEST_VERSION, NEWEST_VERSION = 2, 5
TOO_OLD = "which records no levels. Open it in a newer GCS, save it again, and import that."
KINDS = {"q": "technique", "r": "ritual_magic_spell", "p": "spell", "S": "container", "P": "container"}
STUDY_WORTH = {"job": 0.25, "self": 0.5, "teacher": 1, "intensive": 2}
WITHOUT_COLLEGE = -6  # A ritual spell's further penalty, from the core skill.


def is_gcs(data: dict[str, Any]) -> bool:
    return "version" in data and any(
        key in data for key in ("profile", "rows", "skills", "traits", "advantages")
    )


def _read(data: dict[str, Any]) -> gcs.File:
    version = shaped(data, gcs.Versioned).version
    if version < OLDEST_VERSION:
        raise Refusal(f"this is version {version} of GCS's format, {TOO_OLD}")
    if version > NEWEST_VERSION:
        raise Refusal(
            f"this is version {version} of GCS's format, and Drillyard reads {OLDEST_VERSION} to "
            f"{NEWEST_VERSION}. Look for a newer Drillyard."
        )
    return shaped(data, gcs.File)


def read_sheet(data: dict[str, Any]) -> Sheet:
    file = _read(data)
    if not file.attributes:
        raise Refusal(
            "this GCS file has no attributes, so it is a template or the like. Apply it to a character in "
            "GCS, and import that sheet."
        )
    traits = list(enabled(file.traits or file.advantages))
    bonuses, rows = LearningBonuses(traits), []
    for source, row in [*_rows(file.skills, "skill"), *_rows(file.spells, "spell")]:
        if row.kind != "spell" and not row.ritual:
            bonuses.apply(row, (source.tags or source.categories)[:20])
        rows.append(row)
    return Sheet(file.profile.name, _attributes(file.attributes), magery(traits), rows)


def read_library(data: dict[str, Any]) -> list[Row]:
    file = _read(data)
    if not any(row.difficulty for row in enabled(file.rows)):
        raise Refusal("this GCS library lists no skills or spells. Choose a .skl or .spl file.")
    return [row for _, row in _rows(file.rows, "spell" if data.get("type") == "spell_list" else "skill")]


def _attributes(attributes: list[gcs.Attribute]) -> dict[str, int]:
    values: dict[str, int] = {}
    for each in attributes:
        name = attribute_name(each.attr_id)
        if each.calc.value is not None:
            values.setdefault(name, floor(each.calc.value))
        elif name in ("ST", "DX", "IQ", "HT", "Will", "Per"):  # Other programs write sheets without `calc`.
            base = values.get("IQ", USUAL_ATTRIBUTE) if name in ("Will", "Per") else USUAL_ATTRIBUTE
            values.setdefault(name, base + floor(each.adj))
    return values


def _rows(sources: list[gcs.Row], usual_kind: str) -> Iterator[tuple[gcs.Row, Row]]:
    leaves = [s for s in enabled(sources) if s.children is None or (s.difficulty and not s.children)]
    require_few(len(leaves))
    for source in leaves:
        kind = source.type or KINDS.get(source.id[:1], usual_kind)
        if not kind.endswith("container"):
            yield source, _row(source, kind)


def _row(source: gcs.Row, kind: str) -> Row:
    fill = source.replacements
    ritual = kind == "ritual_magic_spell"
    maneuver = ritual or kind == "technique" or source.default is not None
    attribute, _, letter = (part.strip() for part in source.difficulty.casefold().rpartition("/"))
    letter = letter or ("h" if "spell" in kind else "a")
    if letter not in DIFFICULTY_LETTERS:
        raise Misread(f"at {plain(source.name)}", f'"{plain(source.difficulty)}" is not a difficulty of GCS.')
    hours = str(source.study_hours_needed)
    row = Row(
        plain(source.id),
        filled(source.name, fill),
        filled(source.specialization, fill),
        attribute_name(attribute or ("iq" if "spell" in kind else "dx")),
        DIFFICULTY_LETTERS[letter],
        "maneuver" if maneuver else "spell" if kind == "spell" else "skill",
        wildcard=letter == "w" and not maneuver,
        optional=filled(source.optional_specialization, fill),
        points=exact(max(0, source.points)),
        level=floor(level) if (level := source.calc.level) is not None and level > 0 else None,
        ritual=ritual,
        study_hours=exact(min(1e6, sum(s.hours * STUDY_WORTH.get(s.type, 0.5) for s in source.study))),
        hours_per_point=int(hours) or None if hours.isdecimal() and len(hours) < 5 else None,
    )
    if maneuver:
        row.difficulty = "hard" if letter == "h" else "average"
        row.limit = 0 if ritual else None if source.limit is None else floor(source.limit)
        row.bases = list(islice(_ritual_bases(source), MOST_DEFAULTS)) if ritual else []
        row.bases += [_basis(source.default, fill)] if source.default else []
        return row
    if row.optional and not row.wildcard:
        row.difficulty = DIFFICULTIES[max(0, DIFFICULTIES.index(row.difficulty) - 1)]
    row.bases = [_basis(default, fill) for default in source.defaults[:MOST_DEFAULTS] if default]
    if (chosen := source.defaulted_from) and chosen.adjusted_level is not None:
        row.chosen, row.default_level = _basis(chosen, fill), floor(chosen.adjusted_level)
    return row


def _basis(default: gcs.Default, fill: dict[str, str]) -> Basis:
    kind, penalty = default.type.casefold(), floor(default.modifier)
    if kind not in ("skill", "parry", "block", "spell"):
        return Basis(attribute_name(kind), penalty)
    name, specialization = (
        filled(part if isinstance(part, str) else part.qualifier * (part.compare != "any"), fill)
        for part in (default.name, default.specialization)
    )
    return Basis(name, penalty, True, specialization, defence=kind in ("parry", "block"))


def _ritual_bases(source: gcs.Row) -> Iterator[Basis]:
    skill, penalty = filled(source.base_skill, source.replacements), -floor(source.prereq_count)
    for college in source.college.split("/") if isinstance(source.college, str) else source.college:
        if college:
            yield Basis(skill, penalty, True, filled(college, source.replacements))
    yield Basis(skill, penalty + WITHOUT_COLLEGE, True)
