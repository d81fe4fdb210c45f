"""What the general verbs must do in their less usual uses."""

from pathlib import Path

import pytest

FENCER = """
add Ann system=gurps4 DX=10 IQ=12
skill Ann Broadsword points=4
skill Ann "Feint (Broadsword)" points=2
"""


def skills_of(table, name):
    return [each["name"] for each in table.character(name)["skills"]]


def test_a_ruling_finds_a_technique_by_its_short_name(table):
    table.do(FENCER + "modify Ann Feint +2\nuse Ann Feint rolls=10")
    assert table.targets() == [14]  # Broadsword 11, +1 for a hard technique's 2 points, +2 by the ruling.
    assert skills_of(table, "Ann") == ["Broadsword", "Feint (Broadsword)"]
    assert "Failure" in table.do("reroll Ann Feint 16")


def test_a_definition_tells_each_level_that_it_moves_and_the_report_lists_them(table):
    table.do(FENCER + "skill Ann Climbing points=1\nadd Bo system=gurps4\nskill Bo Broadsword points=4")
    table.do("advance\nexport report r.md")
    said = table.do("define Broadsword system=gurps4 attribute=IQ difficulty=average")
    assert "Broadsword is now at 13." in said
    assert "Bo" not in said  # Bo's DX and IQ are the same.
    table.do("export report r.md overwrite=yes")
    changes = "- Broadsword: 13, 4 points\n- Feint (Broadsword): 14, 2 points\n"
    assert Path("r.md").read_text(encoding="utf-8").endswith(f"## Ann\n\n**Change on the sheet**\n{changes}")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("adjust Ann Climbing first=no", "needs something to change"),
        ("calendar none today=2027-01-31", "Without a calendar there is no date"),
        ('add Cy system=fudge attributes="name=Good"', "name already means something"),
        ('add Cy system=fudge attributes="money=5"', "money already means something"),
    ],
)
def test_a_line_that_would_not_do_what_it_says_is_refused(table, line, reason):
    table.do("calendar gregorian\nadd Ann\ntrain Ann Climbing")
    assert reason in table.refused(line)
