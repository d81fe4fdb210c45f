"""Reading a rule file's methods, with their options and steps."""

import re
import unicodedata
from decimal import Decimal
from typing import Any, Literal, cast

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Parameter
from drillyard.base.text import capitalised, fold
from drillyard.base.value_types import MOST_DAYS, NAME, YES_NO, Amount, Choice, Days, ValueType, Whole
from drillyard.rules.dice import read_dice
from drillyard.rules.files.formulas import Formula, parse_formula
from drillyard.rules.files.model import (
    Assignment,
    Checking,
    MethodRules,
    Need,
    Start,
    Starts,
    Step,
    TeacherRule,
    Throwing,
    Verb,
)
from drillyard.rules.files.sections import Section, read_formula, read_number, read_text
from drillyard.rules.files.values import LARGEST_NUMBER, shown

MOST_STEPS = 100
MOST_NEEDS = 30
MOST_ASSIGNMENTS = 30
ANY_NUMBER = Amount(-LARGEST_NUMBER, LARGEST_NUMBER)
ANY_NUMBER.hint = "a number"
WHOLE_NUMBER = Whole(-LARGEST_NUMBER, LARGEST_NUMBER)
TEACHER_RULES: tuple[TeacherRule, ...] = ("none", "optional", "needed")
ENDINGS: tuple[Literal["done", "failed"], ...] = ("done", "failed")
METHOD_KEYS = (
    "title", "help", "teacher", "options", "values", "needs", "hours_a_day", "whole_days", "cost", "fee",
    "period_days", "period_hours", "steps",
)  # fmt: skip
STEP_KEYS = (
    "if", "roll", "check", "add", "at_least", "at_most", "against", "by", "do", "learn", "up_to", "pay",
    "refund", "earn", "say", "end",
)  # fmt: skip
ASSIGNMENT = re.compile(r"(?P<target>[\w.]+) ?(?P<sign>[-+]?=)(?!=)(?P<formula>.*)")


def read_word(text: object, where: str) -> str:
    """The name of a system or a method, which must be typed as one word."""
    word = fold(unicodedata.normalize("NFKC", read_text(text, where, NAME))).replace("_", "-")
    if not re.fullmatch(r"\w[\w-]*", word):
        raise Refusal(f"{where}: this name must be one word of letters, digits and -.")
    return word


def read_starts(section: Section) -> Starts:
    entries = section.entries_for_formulas()
    return {fold(name): Start(name, read_formula(value, where)) for name, value, where in entries}


def read_method(verb: Verb, name: str, section: Section) -> MethodRules:
    section.allow_only([*METHOD_KEYS, "attributes" if verb == "train" else "skill"])
    section.allow_only_one("period_days", "period_hours")
    period = section.formula("period_days") or section.formula("period_hours")
    if period is None:
        raise section.refusal("period_days or period_hours is missing. It says how long one period takes.")
    hours_a_day = section.formula_or("hours_a_day", 10)
    if hours_a_day.is_zero and "period_hours" in section:
        raise section.refusal("with hours_a_day = 0 it takes no hours, so give period_days.")
    options = section.section("options").entries_for_formulas()
    attributes_at = section.where_is("attributes")
    return MethodRules(
        where=section.where,
        verb=verb,
        name=read_word(name, section.where),
        title=section.text("title", NAME) or capitalised(name.replace("-", " ").replace("_", " ")),
        help=section.text("help"),
        attributes=tuple(read_text(each, attributes_at, NAME) for each in section.listed("attributes")),
        skill=section.text("skill", NAME) or None,
        teacher=section.choice("teacher", *TEACHER_RULES) or "none",
        options={fold(key): _read_option(key, Section(where, value)) for key, value, where in options},
        values=read_starts(section.section("values")),
        needs=tuple(map(_read_need, section.sections("needs", "need", MOST_NEEDS))),
        hours_a_day=hours_a_day,
        whole_days=section.flag("whole_days"),
        cost=section.formula_or("cost", 0),
        fee=section.formula_or("fee", 0),
        period=period,
        period_unit="days" if "period_days" in section else "hours",
        steps=read_steps(section, "steps"),
    )


def _read_option(name: str, section: Section) -> Parameter[Any]:
    section.allow_only(["help", "default", "choices", "unit", "whole"])
    section.allow_only_one("choices", "unit")
    kind = _option_type(section)
    help_text = section.text("help") or f"The {name.replace('_', ' ')}."
    if "default" not in section:
        return Parameter(name, kind, help_text, required=True)
    where = section.where_is("default")
    default = _as_typed(section["default"], where)
    return Parameter(name, kind, help_text, kind.show(read_text(default, where, kind)))


def _option_type(section: Section) -> ValueType[Any]:
    if "choices" in section:
        choices = [_as_typed(each, section.where_is("choices")) for each in section.listed("choices")]
        if not choices or not all(choices):
            raise section.refusal("choices cannot be empty.")
        return Choice(*choices)
    if section.choice("unit", "days"):
        return Days(0, MOST_DAYS)
    if section.flag("whole"):
        return WHOLE_NUMBER
    return YES_NO if "default" in section and isinstance(section["default"], bool) else ANY_NUMBER


def _as_typed(value: object, where: str) -> str:
    if isinstance(value, bool):
        return YES_NO.show(value)
    return (
        shown(read_number(value, where))
        if isinstance(value, int | Decimal)
        else read_text(value, where, NAME)
    )


def _read_need(section: Section) -> Need:
    section.allow_only(["that", "or"])
    return Need(read_formula(section["that"], section.where_is("that")), section.text_with_formulas("or"))


def read_steps(section: Section, key: str) -> tuple[Step, ...]:
    return tuple(map(_read_step, section.sections(key, "step", MOST_STEPS)))


def _read_step(section: Section) -> Step:
    section.allow_only(STEP_KEYS)
    section.allow_only_one("roll", "check")
    section.allow_only_with("add", ["roll", "check"])
    section.allow_only_with("at_least", ["roll"])
    section.allow_only_with("at_most", ["roll"])
    section.allow_only_with("against", ["check"])
    section.allow_only_with("by", ["check"])
    section.allow_only_with("up_to", ["learn"])
    return Step(
        where=section.where,
        condition=section.formula("if"),
        throwing=read_throwing(section) if "roll" in section else None,
        checking=_read_checking(section) if "check" in section else None,
        add=read_modifiers(section),
        assignments=_read_assignments(section),
        learn=section.formula("learn"),
        up_to=section.formula("up_to"),
        pay=section.formula("pay"),
        refund=section.formula("refund"),
        earn=section.formula("earn"),
        say=section.text_with_formulas("say") if "say" in section else None,
        end=section.choice("end", *ENDINGS),
    )


def read_throwing(section: Section) -> Throwing:
    section.allow_only_one("at_least", "at_most")
    dice = section.text_with_formulas("roll")
    try:
        read_dice(dice.filled(lambda formula: "2"))
    except Refusal as refusal:
        raise Refusal(f"{dice.where}: {refusal} Modifiers go in add, and a formula in {{ }}.") from None
    return Throwing(dice, section.formula("at_least"), section.formula("at_most"))


def read_modifiers(section: Section) -> dict[str, Formula]:
    entries = section.section("add").entries(MOST_ASSIGNMENTS)
    return {label.replace("_", " "): read_formula(value, where) for label, value, where in entries}


def _read_checking(section: Section) -> Checking:
    if section["check"] is not True and not (isinstance(section["check"], str) and section["check"].strip()):
        raise Refusal(f"{section.where_is('check')}: it must be true, or a skill's name in quotes.")
    skill = None if section["check"] is True else section.text("check", NAME)
    return Checking(skill, section.formula("against"), bool(section.choice("by", "teacher")))


def _read_assignments(section: Section) -> tuple[Assignment, ...]:
    where = section.where_is("do")
    parts = [part.strip() for part in section.text("do").split(";") if part.strip()]
    if len(parts) > MOST_ASSIGNMENTS:
        raise Refusal(f"{where}: it can have {MOST_ASSIGNMENTS} assignments at most.")
    assignments = []
    for part in parts:
        found = ASSIGNMENT.fullmatch(part.replace("−", "-"))
        if not found:
            raise Refusal(f'{where}: "{part}" is not an assignment. Use =, += or -=, as in "made += 1".')
        sign = cast(Literal["=", "+=", "-="], found["sign"])
        assignments.append(Assignment(fold(found["target"]), sign, parse_formula(found["formula"], where)))
    return tuple(assignments)
