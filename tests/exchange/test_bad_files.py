import json
import re

import pytest

from tests.exchange.files import GCA, calendar, default, fencer, month, row, save, sheet

WHOLE = json.dumps(fencer(), indent=1)
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
BAD = {
    "empty": (" \n", "empty"),
    "cut short": (WHOLE[:900], r"line \d+, column \d+: the file is cut short"),
    "mistyped": (WHOLE.replace(",", ";", 1), "line 2, column 14: this is not valid JSON"),
    "stray first line": ("// Ada\n" + WHOLE, "line 1, column 1: this is not valid JSON"),
    "cut xml": (GCA[:700], r"line \d+: the file is cut short"),
    "wrong type": (sheet(row("A", "iq/e", "many", 1)), r"at skills\[0\].points"),
    "not a number": (WHOLE.replace('"level": 14', '"level": NaN'), r"at skills\[0\].calc.level"),
    "difficulty": (sheet(row("Lore", "iq/x", 1, 1)), "at Lore: .*not a difficulty"),
    "xml number": (GCA.replace(">16<", ">high<"), "line 11: the level of Guns"),
    "too old": (sheet() | {"version": 1}, "newer GCS"),
    "old xml": ('<character version="5"/>', "newer GCS"),
    "too new": (sheet() | {"version": 6}, "version 6"),
    "template": ({"version": 5, "skills": []}, "template"),
    "equipment": ({"version": 5, "rows": [{"description": "Rope"}]}, "no skills"),
    "other json": ([1], "no sheet"),
    "html": ("<html/>", "no GCA5 sheet"),
    "workbook": (b"PK\x03\x04\xff", "save the roster as xlsx or CSV"),
    "no text": (b"name,IQ\nZo\x81\x8d,9\x90", "Save the file as UTF-8"),
    "deep json": ("[" * 100_000, "line 1: .*100 levels"),
    "deep xml": ("<a>" * 100_000, "line 1: .*100 levels"),
    "entities": (f'<!DOCTYPE gca5 [<!ENTITY e0 "ha">{ENTITIES}]><gca5>&e12;</gca5>', "line 1: a DOCTYPE"),
    "large": (b" " * (16 * 2**20 + 1), "16 MiB"),
    "many rows": (sheet(*[{"name": "A"}] * 5_001), "limit is 5,000"),
    "many defaults": (
        sheet(*(row("A", "iq/e", 1, 12, specialization=str(n), defaults=[default("A")]) for n in range(600))),
        "30,000 defaults",
    ),
    "no days": (calendar(months=[month("Never", 0)]), "at months"),
    "no such day": (calendar(currentDate={"year": 1, "month": 3}), "at currentDate"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_file_gets_one_message_with_its_name_place_and_cause(table, kind):
    content, cause = BAD[kind]
    assert re.fullmatch(f"bad.gcs.*{cause}.*", table.refused(f"import {save('bad.gcs', content)}"))


def test_a_missing_file(table):
    assert "gone.gcs cannot be read" in table.refused("import gone.gcs")
