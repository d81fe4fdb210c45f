"""Splitting a line, or a shell's arguments, into words."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from drillyard.base.errors import Misunderstood, Refusal

LONGEST_LINE = 100_000
LONGEST_WORD = 10_000  # Normalising a run of accents takes time by the square of its length.
# What Python makes of bytes that are not in the terminal's encoding.
NOT_TEXT = re.compile("[\ud800-\udfff]")
# Word processors curl the quotes that were typed straight.
STRAIGHT_QUOTES = str.maketrans("“”„", '"""')
QUOTED = r'"(?:[^"]|"")*+"'
WORD = re.compile(
    rf'(?:(?P<key>(?:[^\s"=]|{QUOTED})++)(?P<equals>=|\s+=\s+))?(?P<text>(?:[^\s"]|{QUOTED})*+)'
)


class Word(NamedTuple):
    """A name, or with a key a key=value."""

    key: str | None
    text: str


class SpacedWord(Word):
    """Typed as `key = text`. Free text keeps those spaces."""


class QuotedWord(Word):
    """Typed in double quotes, and so never a mistyped key."""


def split_line(line: str) -> list[Word]:
    _check_length("The line", len(line), LONGEST_LINE)
    if '"' not in line:
        line = line.translate(STRAIGHT_QUOTES)
    if line.count('"') % 2:
        last_quote = line.rindex('"') + 1
        raise Misunderstood(f"The quote at character {last_quote} is never closed.")
    return [_word(found) for found in WORD.finditer(line) if found[0]]


def _word(found: re.Match[str]) -> Word:
    text = _unquote(found["text"])
    if found["key"] is None:
        return QuotedWord(None, text) if found["text"].startswith('"') else Word(None, text)
    key = _unquote(found["key"])
    return Word(key, text) if found["equals"] == "=" else SpacedWord(key, text)


def _unquote(text: str) -> str:
    return re.sub(QUOTED, lambda quoted: quoted[0][1:-1].replace('""', '"'), text)


def split_arguments(arguments: Iterable[str]) -> list[Word]:
    """Words that a shell has already split and unquoted."""
    words: list[Word] = []
    for argument in arguments:
        key, equals, text = argument.partition("=")
        follows_spaced_equals = len(words) > 1 and words[-1] == (None, "=") and words[-2].key is None
        if follows_spaced_equals:
            words[-2:] = [SpacedWord(words[-2].text, argument)]
        elif key and equals:
            words.append(Word(key, text))
        else:
            words.append(Word(None, argument))
    return words


def check_words(words: Sequence[Word]) -> None:
    """Refuse words that are too long, or are not text."""
    texts = [(word.key or "") + word.text for word in words]
    _check_length("The line", sum(map(len, texts)), LONGEST_LINE)
    for number, text in enumerate(texts, 1):
        _check_length(f"Word {number}", len(text), LONGEST_WORD)
        if NOT_TEXT.search(text):
            raise Misunderstood(f"Word {number} is not UTF-8 text. Check the terminal's encoding.")


def _check_length(what: str, length: int, limit: int) -> None:
    if length > limit:
        raise Refusal(f"{what} has {length:,} characters; the limit is {limit:,}.")
