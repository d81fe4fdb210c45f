"""Taking a character's load out of the levels that GCS records, since it is no part of a skill."""

import re
from collections.abc import Mapping

from drillyard.base.text import fold
from drillyard.exchange.gcs.file_format import Row
from drillyard.exchange.sheets.sheet import Basis, SkillRow

RELATIVE_LEVEL = re.compile(r"[-+][0-9]{1,3}$")  # The end of such as DX+2.


def take_off_load(rows: list[tuple[Row, SkillRow]], attributes: Mapping[str, int]) -> None:
    """From each skill that a load lowers, and from the techniques that count from it."""
    penalties: dict[tuple[str, str], int] = {}
    for in_file, row in rows:
        penalty = _penalty(in_file, row, attributes)
        if penalty and row.level is not None:
            row.level += penalty
            penalties[fold(row.name), fold(row.specialization)] = penalty
            penalties.setdefault((fold(row.name), ""), penalty)

    def penalty_of(basis: Basis) -> int:
        return penalties.get((fold(basis.name), fold(basis.specialization)), 0) if basis.is_skill else 0

    for _, row in rows:
        if row.kind == "maneuver" and row.level is not None and row.bases:
            penalty = penalty_of(row.bases[0])
            row.level += penalty // 2 if row.bases[0].defence else penalty


def _penalty(in_file: Row, row: SkillRow, attributes: Mapping[str, int]) -> int:
    """GCS leaves the load out of the relative level."""
    relative = RELATIVE_LEVEL.search(in_file.calc.rsl)
    if not in_file.encumbrance_penalty_multiplier or not relative or row.attribute not in attributes:
        return 0
    unladen = attributes[row.attribute] + int(relative[0])
    return max(0, unladen - (row.level or unladen))
