"""Formulas mean what the manual says, exactly."""

from decimal import Decimal
from fractions import Fraction

import pytest

from drillyard.base.errors import Refusal
from drillyard.rules.files.formulas import parse_formula
from drillyard.rules.files.reading import read_rule_file
from drillyard.rules.files.values import stored

TABLES = """
system = "any"
[tables]
days = [1, 3, 9]
dc = { 1 = 10, 5 = 15, "7.5" = 20 }
cost = { common = 50, "Very Rare" = [2, 4] }
word = "very-rare"
"""
NAMES = {"int": 13, **read_rule_file("tables.toml", TABLES).tables}


def value(text):
    return parse_formula(text, "here").number(NAMES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 - -1", 8),
        ("0.1 + 0.2 == 0.3", 1),
        ("1 / 3 * 3", 1),
        ("7 / 2", Fraction(7, 2)),
        ("-7 // 2", -4),
        ("-7 % 3", 2),
        ("1 < 2 <= 2", 1),
        ("3 > 2 > 2", 0),
        ("5 and 7", 1),
        ("0 or 7", 1),
        ("not 7", 0),
        ("0 and 1 / 0", 0),
        ("true + TRUE + (1 < 2)", 3),
        ("4 IF Int > 12 AND NOT 0 ELSE 5", 4),
        ("MIN(3, 1, 2) + max(1, 2) + abs(-4)", 7),
        ("floor(-0.5) + 10 * ceil(INT / 2)", 69),
        ("6 × 2 ÷ 4 − 1 ≥ 2", 1),
        ("days[0] + days[2]", 10),
        ("days[-5] + days[1.9] + days[99]", 13),
        ("dc[0] + dc[4] + dc[5] + dc[7.5]", 55),
        ("cost['COMMON'] + cost[word][1]", 54),
        ("word == 'Very Rare'", 1),
    ],
)
def test_value(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("exact", "kept"),
    [(Fraction(2, 3), "0.6667"), (Fraction(5, 100_000), "0.0001"), (Fraction(-5, 100_000), "-0.0001")],
)
def test_a_stored_number_is_rounded_half_up_to_four_places(exact, kept):
    assert stored(exact) == Decimal(kept)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 ** 99", "cannot hold"),
        ("__import__('os')", "no function __import__"),
        ("(1).real", "followed by a dot"),
        ("[x for x in days]", "cannot hold"),
        ("lambda: 1", "cannot hold"),
        ("days[0:1]", "cannot hold"),
        ("1 in days", "cannot hold"),
        ("f'{INT}'", "cannot hold"),
        ("flor(1)", "Did you mean floor?"),
        ("min(1)", "two or more"),
        ("INT = 3", "write =="),
        ("2d6 + 1", "Dice belong in a step's roll"),
        ("", "not a formula"),
        ("1e13", "within"),
        ("1" + " + 1" * 60, "nest"),
        ("(" * 400 + "1" + ")" * 400, "not a formula"),
        ("1 " * 600, "1,000 characters"),
        ("1 / (INT - 13)", "divides by zero"),
        ("'a' * 1000000", 'not the word "a"'),
        ("days + 1", "not a whole table"),
        ("1 if days else 0", "neither true nor false"),
        ("INT[0]", "not a table"),
        ("cost['comon']", "Did you mean common?"),
        ("cost[1]", "keyed by words"),
        ("1000000 * 1000000 * 2", "outside"),
    ],
)
def test_what_is_refused_says_where_and_why(text, cause):
    with pytest.raises(Refusal) as refused:
        value(text)
    assert str(refused.value).startswith("here: ")
    assert cause in str(refused.value)
