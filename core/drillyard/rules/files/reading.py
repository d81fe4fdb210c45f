"""Reading the text of a rule file. Whether its names mean anything is for `vetting` to say."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import get_args

from drillyard.base.errors import Refusal
from drillyard.base.text import fold
from drillyard.base.value_types import NAME, TEXT
from drillyard.rules.files.formulas import constant
from drillyard.rules.files.model import (
    ANY_SYSTEM,
    Check,
    MethodRules,
    Moment,
    RuleFile,
    SkillRules,
    Start,
    SystemRules,
    TeacherRules,
    Verb,
)
from drillyard.rules.files.reading_methods import (
    read_method,
    read_modifiers,
    read_starts,
    read_steps,
    read_throwing,
    read_word,
)
from drillyard.rules.files.sections import Section, read_number, read_text, read_toml
from drillyard.rules.files.values import HIGHEST_LEVEL, LEVEL_AS_NUMBER, Number, Table, Value

MOST_METHODS = 100
MOST_SKILLS = 2_000
MOST_ROWS = 10_000
DEEPEST_TABLE = 8
KEYS_OF_ANY_FILE = ("system", "title", "credit", "tables", "train", "work")
KEYS_OF_A_GAME = ("money", "character", "skill", "levels", "skills", "teachers", "check", "after")
NUMBER_AS_KEY = re.compile(r"[-+]?[0-9]{1,12}(\.[0-9]{1,12})?")
OF_EVERY_SKILL = {
    name: Start(name, constant(value)) for name, value in {"level": 0, "xp": 0, "price": 1}.items()
}


@lru_cache(maxsize=64)
def read_rule_file(name: str, text: str) -> RuleFile:
    top = read_toml(name, text)
    top.allow_only([*KEYS_OF_ANY_FILE, *KEYS_OF_A_GAME])
    systems = tuple(read_word(each, top.where_is("system")) for each in top.listed("system"))
    if not systems:
        raise top.refusal('system is missing. Start the file with a line such as system = "my-game".')
    tables = top.section("tables").entries_for_formulas()
    file = RuleFile(
        name=name,
        systems=systems,
        credit=top.text("credit"),
        own=_read_game(top, systems) if "title" in top else None,
        tables={fold(key): _read_table(key, value, where, 1) for key, value, where in tables},
        methods=_read_methods(top),
    )
    if file.own is None:
        for key in KEYS_OF_A_GAME:
            if key in top:
                raise top.refusal(f"only a whole game, which has a title, can have {key}.")
        if not (file.methods or file.tables):
            raise top.refusal("it has no title, so it adds to a game, but it holds no method or table.")
    return file


def _read_methods(top: Section) -> tuple[MethodRules, ...]:
    methods: dict[str, MethodRules] = {}
    for verb in get_args(Verb):
        for name, value, where in top.section(verb).entries(MOST_METHODS):
            if not isinstance(value, dict):
                raise Refusal(f"{where}: each method has a name and a table, as in [{verb}.study].")
            method = read_method(verb, name, Section(where, value))
            if method.name in methods:
                raise Refusal(f"{where}: another method has this name.")
            methods[method.name] = method
    return tuple(methods.values())


def _read_table(name: str, value: object, where: str, depth: int) -> Value:
    if isinstance(value, str):
        return read_text(value, where, TEXT)
    if not isinstance(value, list | dict):
        return read_number(value, where)
    if depth > DEEPEST_TABLE:
        raise Refusal(f"{where}: tables can nest {DEEPEST_TABLE} deep at most.")
    if not value:
        raise Refusal(f"{where}: a table cannot be empty.")
    if isinstance(value, list):
        value = {str(index): entry for index, entry in enumerate(value)}
    by_word: dict[str, Value] = {}
    by_number: dict[Number, Value] = {}
    for key, entry, entry_at in Section(where, value).entries(MOST_ROWS):
        row = _read_table(f"{name}[{key}]", entry, entry_at, depth + 1)
        if NUMBER_AS_KEY.fullmatch(key):
            by_number[read_number(Decimal(key), entry_at)] = row
        elif re.fullmatch(r"[0-9]+ ?[-–] ?[0-9]+|[0-9]+\+", key):
            raise Refusal(f"{entry_at}: give only a range's lowest number. It holds up to the next key.")
        else:
            by_word[key] = row
    return Table(name, by_word, by_number)


def _read_game(top: Section, systems: tuple[str, ...]) -> SystemRules:
    if len(systems) > 1 or ANY_SYSTEM in systems:
        raise top.refusal("a file with a title is one game. To add to others, leave out the title.")
    money = top.text("money", NAME) or None
    if money and money.count("{}") != 1:
        raise Refusal(f'{top.where_is("money")}: {{}} must stand once for the amount, as in "{{}} gp".')
    after = top.section("after")
    after.allow_only(get_args(Moment))
    teachers = top.section("teachers").entries()
    return SystemRules(
        title=top.text("title", NAME) or systems[0],
        money=money,
        character=read_starts(top.section("character")),
        skill={**OF_EVERY_SKILL, **read_starts(top.section("skill"))},
        levels=_read_levels(top.section("levels")),
        skills=_read_catalogue(top.section("skills")) if "skills" in top else None,
        teachers={fold(name): _read_teacher(name, Section(where, value)) for name, value, where in teachers},
        check=_read_check(top.section("check")) if "check" in top else None,
        after={moment: read_steps(after, moment) for moment in get_args(Moment) if moment in after},
    )


def _read_levels(section: Section) -> dict[str, int]:
    levels: dict[str, int] = {}
    for word, value, where in section.entries():
        level = (
            read_text(value, where, LEVEL_AS_NUMBER) if isinstance(value, str) else read_number(value, where)
        )
        if not isinstance(level, int) or abs(level) > HIGHEST_LEVEL:
            raise Refusal(f"{where}: a level is a whole number within ±{HIGHEST_LEVEL:,}.")
        if fold(word) in ("next", "open", "none", "auto") or not re.search(r"[^\W\d]", word):
            raise Refusal(f"{where}: commands already use this word. Choose another.")
        levels[word] = level
    return levels


def _read_catalogue(section: Section) -> dict[str, SkillRules]:
    entries = section.entries(MOST_SKILLS)
    return {fold(name): SkillRules(name, read_starts(Section(where, each))) for name, each, where in entries}


def _read_teacher(name: str, section: Section) -> TeacherRules:
    if fold(name) == "self":
        raise section.refusal("teacher=self already means no teacher. Choose another name.")
    numbers = {key: start for key, start in read_starts(section).items() if key not in ("fee", "skills")}
    return TeacherRules(name, section.formula_or("fee", 0), section.formula_or("skills", 0), numbers)


def _read_check(section: Section) -> Check:
    section.allow_only(["roll", "add", "at_least", "at_most", "against", "critical", "fumble", "success"])
    throwing = read_throwing(section)
    if not throwing.can_fail:
        raise section.refusal("at_least or at_most is missing. A check must be able to fail.")
    return Check(
        throwing=throwing,
        add=read_modifiers(section),
        against=section.formula("against"),
        critical=section.formula("critical"),
        fumble=section.formula("fumble"),
        success=section.formula("success"),
    )
