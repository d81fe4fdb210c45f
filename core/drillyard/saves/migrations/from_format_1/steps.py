"""Upgrading the undo steps of format 1, so that they lead to and from the upgraded state."""

from drillyard.saves.migrations.from_format_1.state import upgrade_state, waiting_rolls
from drillyard.saves.migrations.history_findings import Hindsight
from drillyard.saves.tinydb_tables import Document


def key_of(step: Document) -> str:
    """What hindsight knows a step by. Empty for one that logged nothing, of which it has nothing to say."""
    log_before, log_after = step["events"]
    return str(log_after) if log_after > log_before else ""


def upgrade_step(step: Document, hindsight: Hindsight) -> Document:
    patch = upgrade_state(step["patch"], hindsight)
    key = key_of(step)
    if rolls := hindsight.waiting_at_departures.get(key):
        patch.setdefault("waiting", [rolls, rolls])
    if "waiting" in patch:
        patch["waiting"] = [
            waiting_rolls(rolls, _departed_by(log_length, hindsight))
            for rolls, log_length in zip(patch["waiting"], step["events"], strict=True)
        ]
    for definition, (before, after) in hindsight.hiding.get(key, {}).items():
        _add_hiding(patch.setdefault("definitions", {}), definition, before, after)
    return step | {"patch": patch, "is_replayable": False}


def _departed_by(log_length: int, hindsight: Hindsight) -> set[str]:
    return {character for character, departure in hindsight.departures.items() if departure <= log_length}


def _add_hiding(definitions: Document, key: str, before: str, after: str) -> None:
    change = definitions.get(key, {})
    if isinstance(change, dict):
        definitions[key] = change | {"hidden_by": [before, after]}
    else:
        _, created = change
        definitions[key] = [None, created | {"hidden_by": after}]
