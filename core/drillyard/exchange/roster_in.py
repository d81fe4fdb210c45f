"""Bringing a roster's characters, skills and definitions into a draft. An empty cell changes nothing."""

from msgspec.structs import replace

from drillyard.commands.characters import apply_fields, enrol
from drillyard.commands.parameters import SYSTEM
from drillyard.campaign.draft import Draft
from drillyard.campaign.training_terms import UNSEEN
from drillyard.exchange import roster_layout as layout
from drillyard.exchange.names import attribute_name, some_of
from drillyard.exchange.roster_rows import Cells, read_definition, read_rows
from drillyard.exchange.roster_skills import enter_skills
from drillyard.exchange.sheet import require_few
from drillyard.base.errors import Refusal
from drillyard.systems.gurps.levels import ATTRIBUTES
from drillyard.rules.model import Character, Definition
from drillyard.base.parameters import Arguments
from drillyard.systems.registry import SYSTEMS
from drillyard.base.value_types import LEVEL, NAME
from drillyard.base.text import count, fold

MOST_CHARACTERS = 2_000
TITLES = {fold(system.title): name for name, system in SYSTEMS.items()}
CHARACTER_COLUMNS = set(map(fold, layout.CHARACTER_COLUMNS))


def import_roster(draft: Draft, text: str, source: str) -> None:
    before = dict(draft.state.characters)
    people, catalogue = _sorted_out(read_rows(draft, text, source))
    if not people and not catalogue:
        raise Refusal("there is nobody under the header row.")
    if len(people) > MOST_CHARACTERS:
        raise Refusal(f"it has {len(people):,} characters; the limit is {MOST_CHARACTERS:,}.")
    rows_of = {_find_or_enrol(draft, rows).id: rows for rows in people}
    own = _define(draft, catalogue, rows_of, source)
    for identity, rows in rows_of.items():
        _set_fields(draft, identity, rows, "Correction" if identity in before else "Opening balance")
        skills = [row for row in rows if "skill" in row.texts]
        require_few(len(skills))
        enter_skills(draft, identity, skills, own)
        now = draft.state.characters[identity]
        if identity not in before:
            title = SYSTEMS[now.system].title
            said = f"Joins the roster ({title}) from {source}: {count(len(skills), 'skill')}."
        else:
            said = f"Updated from {source}: {_changes(before[identity], now)}."
        draft.log("change", said, identity)


def _changes(old: Character, new: Character) -> str:
    names = [name for name, level in new.attributes.items() if old.attributes.get(name) != level]
    names += [
        name for name in layout.CHARACTER_COLUMNS if getattr(old, name, None) != getattr(new, name, None)
    ]
    names += ["unspent points"] if old.points != new.points else []
    names += [skill.name for key, skill in new.skills.items() if old.skills.get(key) != skill]
    return f"changes {some_of(names)}" if names else "nothing has changed"


def _sorted_out(rows: list[Cells]) -> tuple[list[list[Cells]], list[Cells]]:
    """Each character's rows, and the definitions. A skill without a name beside it is of the one above."""
    people: dict[str, list[Cells]] = {}
    catalogue, name = [], ""
    for row in rows:
        with row.blamed():
            of_skill = row.texts.keys() & {*layout.SKILL_COLUMNS, *layout.DEFINITION_COLUMNS}
            if of_skill and "skill" not in row.texts:
                hint = f" A character's own points go under {layout.UNSPENT}." if "points" in of_skill else ""
                raise Refusal(f"it gives {min(of_skill)}, but names no skill.{hint}")
            if "name" in row.texts:
                name = fold(NAME.parse(row.texts["name"]))
            elif of_skill and of_skill.isdisjoint(layout.SKILL_COLUMNS):
                catalogue.append(row)
                continue
            elif not name or "skill" not in row.texts:
                raise Refusal("the character's name is missing.")
            people.setdefault(name, []).append(row)
    return list(people.values()), catalogue


def _system(row: Cells) -> str | None:
    text = row.texts.get("system")
    return (TITLES.get(fold(text)) or SYSTEM.read(text)) if text else None


def _find_or_enrol(draft: Draft, rows: list[Cells]) -> Character:
    name = NAME.parse(rows[0].texts["name"])
    character = draft.look_up(name)
    for row in [row for row in rows if "system" in row.texts] or rows[:1]:
        with row.blamed():
            system = _system(row)
            character = character or enrol(draft, name, system or draft.state.system)
            if system not in (None, character.system):
                raise Refusal(f"{character.name} plays {character.system}, and cannot change to {system}.")
    assert character
    return character


def _define(
    draft: Draft, catalogue: list[Cells], rows_of: dict[str, list[Cells]], source: str
) -> dict[int, Definition]:
    """Put the roster's definitions in the campaign. Returns those that belong to one sheet, by line."""
    shared: dict[str, Definition] = {}
    own: dict[int, Definition] = {}
    owned = [(row, identity) for identity, rows in rows_of.items() for row in rows]
    owners: dict[str, str] = {}  # By definition, the first character whose sheet has the skill.
    for row, identity in owned:
        if "skill" in row.texts:
            owners.setdefault(
                f"{draft.state.characters[identity].system}/{fold(row.texts['skill'])}", identity
            )
    public = set()
    for row, identity in [*((row, "") for row in catalogue), *owned]:
        with row.blamed():
            system = (
                draft.state.characters[identity].system if identity else _system(row) or draft.state.system
            )
            if not (definition := read_definition(draft, SYSTEMS[system], row)):
                continue
            if identity and definition.imported:
                own[row.line] = definition
            elif shared.setdefault(definition.id, definition) != definition:
                raise Refusal(f"{definition.name} is defined differently on another line.")
            if not identity and not row.given([layout.HIDDEN.name])[layout.HIDDEN]:
                public.add(definition.id)
    for definition in own.values():
        if not SYSTEMS[definition.system].definition(draft.world, definition.name):
            shared.setdefault(definition.id, definition)
    present = draft.state.definitions
    for key, definition in shared.items():
        is_known = SYSTEMS[definition.system].definition(draft.world.without_hidden, definition.name)
        if key not in public and not is_known:
            hidden_by = present[key].hidden_by if key in present else owners.get(key, UNSEEN)
            shared[key] = replace(definition, hidden_by=hidden_by)
    if changed := [each.name for key, each in shared.items() if present.get(key) != each]:
        draft.put_definitions(*shared.values())
        draft.log("rule", f"Defined from {source}: {some_of(changed)}.", reveals=UNSEEN)
    return own


def _set_fields(draft: Draft, identity: str, rows: list[Cells], what: str) -> None:
    earlier: dict[str, str] = {}
    for row in rows:
        with row.blamed():
            texts = {}
            for column, text in row.texts.items():
                if column in CHARACTER_COLUMNS or column.startswith(layout.OTHER_ATTRIBUTE):
                    if column not in earlier:
                        earlier[column] = texts[column] = text
                    elif fold(earlier[column]) != fold(text):
                        raise Refusal(f"{column} is {text} here, but {earlier[column]} on an earlier line.")
            if texts:
                _apply(draft, draft.state.characters[identity], texts, what)


def _apply(draft: Draft, character: Character, texts: dict[str, str], what: str) -> None:
    keys, made_up = {}, {}
    for column, text in texts.items():
        name = column.removeprefix(layout.OTHER_ATTRIBUTE)
        if name != column and character.system in ATTRIBUTES:
            made_up[attribute_name(name)] = LEVEL.parse(text)
        elif column != layout.THEN.key:
            keys["points" if column == layout.UNSPENT else name] = text
    if "for" in keys and layout.THEN.key in texts:
        keys.setdefault("status", character.status)
    apply_fields(draft, replace(character, attributes=character.attributes | made_up), Arguments(keys), what)
    if "for" in keys and (then := Arguments(texts).get(layout.THEN)):
        draft.change_character(character.id, status_after=then)
