"""Reading a GCS file as a character sheet, or as a library's rows."""

from math import floor
from typing import Any

from drillyard.base.errors import Refusal
from drillyard.exchange.gcs.file_format import Attribute, File, Versioned, enabled
from drillyard.exchange.gcs.skill_rows import read_rows
from drillyard.exchange.gcs.traits import LearningBonuses, magery
from drillyard.exchange.json_and_xml import as_type
from drillyard.exchange.sheets.attribute_names import attribute_name
from drillyard.exchange.sheets.sheet import Sheet, SkillRow
from drillyard.systems.gurps.attributes import USUAL_ATTRIBUTE
from drillyard.systems.gurps.state import ATTRIBUTES, FOURTH

OLDEST_VERSION = 2
NEWEST_VERSION = 5
MOST_TAGS = 20
TOO_OLD = "which records no levels. Open it in a newer GCS, save it again, and import that."
TYPICAL_FIELDS = ("profile", "rows", "skills", "traits", "advantages")
BASED_ON_IQ = ("Will", "Per")


def is_gcs(data: Any) -> bool:
    return isinstance(data, dict) and "version" in data and any(field in data for field in TYPICAL_FIELDS)


def is_library(data: dict[str, Any]) -> bool:
    return "rows" in data


def read_sheet(data: dict[str, Any]) -> Sheet:
    file = _read_file(data)
    if not file.attributes:
        raise Refusal(
            "this GCS file has no attributes, so it is a template or the like. Apply it to a character in "
            "GCS, and import that sheet."
        )
    traits = list(enabled(file.traits or file.advantages))
    bonuses = LearningBonuses(traits)
    rows = []
    for in_file, row in [*read_rows(file.skills, "skill"), *read_rows(file.spells, "spell")]:
        if row.kind != "spell" and not row.ritual:
            tags = in_file.tags or in_file.categories
            bonuses.give_to(row, tags[:MOST_TAGS])
        rows.append(row)
    return Sheet(file.profile.name, _attribute_values(file.attributes), magery(traits), rows)


def read_library(data: dict[str, Any]) -> list[SkillRow]:
    file = _read_file(data)
    if not any(row.difficulty for row in enabled(file.rows)):
        raise Refusal("this GCS library lists no skills or spells. Choose a .skl or .spl file.")
    usual_type = "spell" if data.get("type") == "spell_list" else "skill"
    return [row for _, row in read_rows(file.rows, usual_type)]


def _read_file(data: dict[str, Any]) -> File:
    version = as_type(data, Versioned).version
    if version < OLDEST_VERSION:
        raise Refusal(f"this is version {version} of GCS's format, {TOO_OLD}")
    if version > NEWEST_VERSION:
        raise Refusal(
            f"this is version {version} of GCS's format, and Drillyard reads {OLDEST_VERSION} to "
            f"{NEWEST_VERSION}. Look for a newer Drillyard."
        )
    return as_type(data, File)


def _attribute_values(attributes: list[Attribute]) -> dict[str, int]:
    values: dict[str, int] = {}
    for attribute in attributes:
        name = attribute_name(attribute.attr_id)
        if attribute.calc.value is not None:
            values.setdefault(name, floor(attribute.calc.value))
        elif name in ATTRIBUTES[FOURTH]:  # Other programs write sheets without `calc`.
            base = values.get("IQ", USUAL_ATTRIBUTE) if name in BASED_ON_IQ else USUAL_ATTRIBUTE
            values.setdefault(name, base + floor(attribute.adj))
    return values
