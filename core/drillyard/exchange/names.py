"""Making names from other programs' files into names that can be saved and typed."""

import re
import unicodedata

from drillyard.commands.characters import FIELDS, RENAME, TRAITS, reserved_names
from drillyard.commands.parameters import SECRET, SYSTEM
from drillyard.systems.gurps.levels import ATTRIBUTES
from drillyard.base.text import UNPRINTABLE, fold, listing

LONGEST_NAME = 110  # Short of the language's limit, to leave room for what tells two alike apart.
MOST_NAMED = 6
ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")
STANDARD_ATTRIBUTES = {fold(name): name for name in ATTRIBUTES["gurps4"]} | {"perception": "Per"}
KEYS_OF_SET = {param.key for param in (*FIELDS, *TRAITS, RENAME, SYSTEM, SECRET)} | {"rolls"}


def plain(text: str) -> str:
    """An = would make the name a key, and a leading hyphen an option of the shell."""
    text = UNPRINTABLE.sub(" ", ESCAPE_SEQUENCE.sub("", text[: LONGEST_NAME * 10])).replace("=", " ")
    return " ".join(unicodedata.normalize("NFC", text).split()).lstrip("- ")[:LONGEST_NAME].rstrip()


def character_name(text: str, file_stem: str) -> str:
    name = plain(text) or plain(file_stem) or "Unnamed"
    return f"{name} (sheet)" if fold(name) in reserved_names() else name


def skill_name(name: str, *specializations: str) -> str:
    within = ", ".join(filter(None, specializations))
    return plain(f"{name} ({within})" if within else name)


def attribute_name(text: str) -> str:
    """The key by which `set` will know an attribute. Any spelling of one gives the same key."""
    word = "_".join(re.findall(r"[^\W_]+", fold(plain(text)[:40]))) or "unnamed"
    if word in STANDARD_ATTRIBUTES:
        return STANDARD_ATTRIBUTES[word]
    if word in KEYS_OF_SET or word[0].isdigit():
        word = f"base_{word}"
    return word.upper() if len(word) < 3 else word.capitalize()


def some_of(names: list[str]) -> str:
    rest = len(names) - MOST_NAMED
    return listing([*names[:MOST_NAMED], f"{rest} more"] if rest > 1 else names)
