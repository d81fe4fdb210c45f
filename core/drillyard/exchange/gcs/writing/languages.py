"""Writing a sheet's languages."""

from drillyard.exchange.gcs.languages import is_modifier_of, level_named
from drillyard.exchange.gcs.trait_costs import adjustment_of
from drillyard.exchange.gcs.writing.document import Document, Node, list_in, put
from drillyard.exchange.gcs.writing.traits import new_modifier, read_node
from drillyard.systems.gurps.state import LANGUAGE_LEVELS


def new_language(document: Document, name: str) -> Node:
    return document.new_row("trait", f"Language: {name}") | {"tags": ["Advantage", "Language", "Mental"]}


def put_level(document: Document, language: Node, part: str, paid: int, shown: int) -> None:
    """Switch on the one modifier of speech or writing that has this price, and names this level."""
    modifiers = list_in(language, "modifiers")
    chosen = None
    for node in modifiers:
        modifier = read_node(node)
        if is_modifier_of(modifier, part):
            is_right = (adjustment_of(modifier).amount, level_named(modifier)) == (paid, shown)
            chosen = chosen or (node if is_right else None)
            put(node, "disabled", node is not chosen)
    if chosen is None:
        modifiers.append(new_modifier(document, part, paid, LANGUAGE_LEVELS[shown].capitalize()))
