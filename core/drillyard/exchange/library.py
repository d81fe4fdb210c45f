"""A GCS library as the campaign's catalogue of fourth-edition skills."""

from dataclasses import replace

from drillyard.campaign.draft import Draft
from drillyard.campaign.hidden_skills import replace_definitions
from drillyard.exchange.gcs_traits import PLACEHOLDER
from drillyard.exchange.names import some_of
from drillyard.exchange.sheet import Listing, Row
from drillyard.base.text import count, fold


def _general(row: Row) -> Row:
    """Without the blanks that a player would fill in: `Survival (@Terrain@)` is Survival."""
    name = row.name.partition(" (@")[0]
    bases = [
        basis._replace(specialization="") if PLACEHOLDER.search(basis.specialization) else basis
        for basis in row.bases
        if not PLACEHOLDER.search(basis.name)
    ]
    specialization = "" if PLACEHOLDER.search(row.specialization) else row.specialization
    return replace(row, name=name, specialization=specialization, bases=bases)


def import_library(draft: Draft, rows: list[Row], source: str) -> None:
    usable, open_ended = dict[str, Row](), []
    # A row that is complete comes before one that only has its name once the blanks are gone.
    for row in map(_general, sorted(rows, key=lambda row: "@" in row.title)):
        if PLACEHOLDER.search(row.name) or (row.kind == "maneuver" and not row.bases):
            open_ended.append(row.title)
        elif not PLACEHOLDER.search(row.optional):
            usable.setdefault(fold(row.title), row)
    listing = Listing({row.title: row for row in usable.values()})
    present = draft.world.without_hidden.definitions  # Players can read the counts.
    definitions = listing.definitions.values()
    own = [each.name for each in definitions if each.id in present and not present[each.id].imported]
    taken = [each for each in definitions if each.id not in present or present[each.id].imported]
    new = sum(each.id not in present for each in taken)
    changed = sum(present.get(each.id, each) != each for each in taken)
    replace_definitions(draft, taken)
    draft.log(
        "rule",
        f"{source} defines {count(len(taken), 'skill')} for GURPS 4e: {new} new, {changed} changed.",
    )
    if own:
        draft.tell(f"Your own definitions stay for {some_of(own)}.")
    if open_ended:
        draft.tell(
            f"Left out, because each needs a choice of skill: {some_of(open_ended)}. Add them with define."
        )
