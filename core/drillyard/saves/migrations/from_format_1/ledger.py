"""Upgrading the ledger's entries of format 1, which gave their purpose only in words."""

from drillyard.base.messages import NOBODY
from drillyard.saves.migrations.history_findings import Hindsight
from drillyard.saves.tinydb_tables import Document

BY_WHOLE_TEXT = {
    "Wage": "wage",
    "Upkeep": "upkeep",
    "Opening balance": "opening",
    "Correction": "correction",
    "Award": "award",
}
BY_FIRST_WORDS = {"Training in ": "training", "Teaching ": "teaching", "Starting ": "start"}


def purpose_of(what: str) -> tuple[str, str]:
    """The purpose and the detail. Any other words were the GM's reason for an award."""
    if what in BY_WHOLE_TEXT:
        return BY_WHOLE_TEXT[what], ""
    for words, purpose in BY_FIRST_WORDS.items():
        if what.startswith(words):
            return purpose, what.removeprefix(words)
    return "award", what


def upgrade_entry(entry: Document, hindsight: Hindsight) -> Document:
    entry = dict(entry)
    what = entry.pop("what")
    is_outgoing = str(entry["amount"]).startswith("-")
    payment_words = "Paid to " if is_outgoing else "Paid by "
    if entry["currency"] == "points" and what not in BY_WHOLE_TEXT:
        return entry | {"purpose": "purchase" if is_outgoing else "award", "detail": what}
    if what.startswith(payment_words):
        name = what.removeprefix(payment_words)
        return entry | {"purpose": "payment", "detail": name, "other": hindsight.bearers.get(name, NOBODY)}
    purpose, detail = purpose_of(what)
    return entry | {"purpose": purpose, "detail": detail}
