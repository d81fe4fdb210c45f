"""The head of format 1: its checksum, and its upgrade."""

from collections import Counter
from itertools import islice
from zlib import crc32

import msgspec

from drillyard.base.text import fold
from drillyard.saves.migrations.from_format_1.history_scan import Review, gist
from drillyard.saves.migrations.from_format_1.ledger import upgrade_entry
from drillyard.saves.migrations.from_format_1.log import upgrade_event
from drillyard.saves.migrations.from_format_1.state import renamed, upgrade_state, waiting_rolls
from drillyard.saves.migrations.from_format_1.steps import upgrade_step
from drillyard.saves.migrations.migration import Migration, OldSteps
from drillyard.saves.tinydb_tables import Document, Tables

HEAD_TABLES = ("meta", "state", "characters", "trainings", "definitions", "steps", "events", "entries")


def format_1_checksum(tables: Tables) -> int | None:
    """None once a tool has sorted the keys, since this checksum depends on the order that they had."""
    # The checksum leaves out the tables' names, so it would not notice the loss of an empty one.
    if odd := tables.keys() ^ set(HEAD_TABLES):
        name = min(odd)
        raise ValueError(f'its "{name}" table is {"missing" if name in HEAD_TABLES else "unknown"}')
    keys = list(tables["meta"][0])
    if keys == sorted(keys):
        return None
    documents = [document for name in HEAD_TABLES for document in tables[name]]
    return crc32(b"".join(map(msgspec.json.encode, documents)))


def upgrade_head(tables: Tables, old_steps: OldSteps) -> Tables:
    (meta,) = tables["meta"]
    old_state = _whole_state(tables)
    review = Review(old_state)
    steps = old_steps()
    review.follow(islice(steps, meta["mark"].get("steps", 0)))
    hidden = review.hidden_definitions()
    review.follow(steps)  # Those that were undone.
    hindsight = review.hindsight()

    state = upgrade_state(old_state, hindsight)
    state["waiting"] = waiting_rolls(state.get("waiting", []), state.get("departed", ()))
    characters = state.pop("characters")
    trainings = state.pop("trainings")
    definitions = state.pop("definitions")
    return tables | {
        "meta": [_meta(meta)],
        "state": [state],
        "characters": list(characters.values()),
        "trainings": list(trainings.values()),
        "definitions": [each | {"hidden_by": hidden.get(key, "")} for key, each in definitions.items()],
        "hindsight": [msgspec.to_builtins(hindsight)],
    }


def _whole_state(tables: Tables) -> Document:
    """The state as a patch mirrors it, with the three tables that the head keeps apart."""
    (state,) = tables["state"]
    return state | {
        "characters": {each["id"]: each for each in tables["characters"]},
        "trainings": {each["id"]: each for each in tables["trainings"]},
        "definitions": {f"{each['system']}/{fold(each['name'])}": each for each in tables["definitions"]},
    }


def _meta(meta: Document) -> Document:
    """Each player's proposals now have numbers of their own."""
    so_far: Counter[str] = Counter()
    proposals = []
    for proposal in meta.get("proposals", ()):
        player = fold(proposal["by"])
        so_far[player] += 1
        proposals.append(proposal | {"own_number": so_far[player]})
    return renamed(meta, mark="in_force") | {"proposals": proposals}


FROM_FORMAT_1 = Migration(
    head=upgrade_head,
    gist=gist,
    records={"steps": upgrade_step, "events": upgrade_event, "entries": upgrade_entry},
)
