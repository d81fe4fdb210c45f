"""Commands as declarations, and the one parser of the lines that issue them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from drillyard.campaign.campaign import Campaign
from drillyard.rules.errors import Misunderstood, Refusal, suggestion
from drillyard.rules.params import Given, Param
from drillyard.rules.wording import fold

LONGEST_LINE = 100_000
LONGEST_WORD = 10_000  # Normalising a run of accents takes time by the square of its length.
NOT_TEXT = re.compile(
    "[\ud800-\udfff]"
)  # What Python makes of bytes that are not in the terminal's encoding.
# Word processors curl the quotes that were typed straight.
STRAIGHT_QUOTES = str.maketrans("“”„", '"""')
QUOTED = r'"(?:[^"]|"")*+"'
WORD = re.compile(rf'(?:((?:[^\s"=]|{QUOTED})++)(?:=|\s+=\s+))?((?:[^\s"]|{QUOTED})*+)')
KEY_IN_TEXT = re.compile(r"--(?P<option>\w+)|\b(?P<key>\w++) ?(?P<sign>[=:]) ?(?P<value>\w*)")


class Hotkey(NamedTuple):
    key: str
    page: str  # Empty for every page.
    label: str
    at_once: bool = False  # No form, if the selected row gives all that it needs.
    preset: Mapping[str, str] = {}
    focus: str = ""  # The key at which the form opens.


@dataclass(frozen=True)
class Command:
    verb: str
    help: str
    run: Callable[[Any, Given], Any]
    # A draft is changed, as one step of undo. A view is only read. The desk has the whole save.
    works_on: Literal["draft", "view", "desk"] = "draft"
    names: tuple[Param[Any], ...] = ()
    keys: tuple[Param[Any], ...] = ()
    rest: str | None = None  # The last name takes all further words, joined by this.
    # Set where the keys depend on the character or the method: it gives those that apply, at their
    # present values, and `run` itself refuses the others.
    tailor: Callable[[Campaign, Given], Iterable[Param[Any]]] | None = None
    hotkeys: tuple[Hotkey, ...] = ()
    # everyone: watchers too. player: players too. aside: a player's is shown but not kept.
    # proposal: a player's waits for the GM. local: only the GM at the machine.
    access: Literal["everyone", "player", "aside", "proposal", "gm", "local"] = "gm"
    in_scripts: bool = True
    read_only: bool = False  # For the desk; a view always is.
    previews: bool = True  # Whether a form may try it out at each keystroke.

    @property
    def writes(self) -> bool:
        return self.works_on != "view" and not self.read_only

    @property
    def usage(self) -> str:
        names = (param.name if param.required else f"[{param.name}]" for param in self.names)
        return " ".join([self.verb, *names, *(f"[{param.name}=]" for param in self.keys)])

    def line(self, texts: Mapping[str, str]) -> "Line":
        return Line(self, Given(texts))


def command(verb: str, help: str, **declaration: Any) -> Callable[[Callable[[Any, Given], Any]], Command]:
    return lambda run: Command(verb, help, run, **declaration)


def declared_in(*modules: object) -> dict[str, Command]:
    found = (value for module in modules for value in vars(module).values())
    return {each.verb: each for each in found if isinstance(each, Command)}


class Line(NamedTuple):
    command: Command
    given: Given

    def __str__(self) -> str:
        texts = dict(self.given.texts)
        names = [texts.pop(param.key) for param in self.command.names if param.key in texts]
        if self.command.rest == "\n" and len(names) == len(self.command.names):
            names[-1:] = names[-1].split("\n")
        keys = (f"{quote(key)}={quote(text)}" for key, text in texts.items())
        return " ".join([self.command.verb, *map(quote, names), *keys])


class Word(NamedTuple):
    key: str | None
    text: str


class SpacedWord(Word):
    """Typed as `key = text`. Free text keeps those spaces."""


class QuotedWord(Word):
    """Typed in double quotes, and so never a mistyped key."""


def quote(text: str) -> str:
    return text if re.fullmatch(r'[^\s"“”„=]+', text) else '"' + text.replace('"', '""') + '"'


def split_line(text: str) -> list[Word]:
    _check_length("The line", len(text), LONGEST_LINE)
    text = text if '"' in text else text.translate(STRAIGHT_QUOTES)
    if text.count('"') % 2:
        raise Misunderstood(f"The quote at character {text.rindex(chr(34)) + 1} is never closed.")
    return [_word(found) for found in WORD.finditer(text) if found[0]]


def _check_length(what: str, length: int, limit: int) -> None:
    if length > limit:
        raise Refusal(f"{what} has {length:,} characters; the limit is {limit:,}.")


def _word(found: re.Match[str]) -> Word:
    if not found[1] and found[2].startswith('"'):
        return QuotedWord(None, _unquote(found[2]))
    spaced = found[1] and found.start(2) - found.end(1) > 1
    return (SpacedWord if spaced else Word)(found[1] and _unquote(found[1]), _unquote(found[2]))


def _unquote(text: str) -> str:
    return re.sub(QUOTED, lambda quoted: quoted[0][1:-1].replace('""', '"'), text)


def split_arguments(arguments: Iterable[str]) -> list[Word]:
    """Words that a shell has already split and unquoted."""
    words: list[Word] = []
    for argument in arguments:
        key, equals, text = argument.partition("=")
        if len(words) > 1 and words[-1] == (None, "=") and words[-2].key is None:
            words[-2:] = [SpacedWord(words[-2].text, argument)]
        else:
            words.append(Word(key, text) if key and equals else Word(None, argument))
    return words


def _check_words(words: Sequence[Word]) -> None:
    texts = [(word.key or "") + word.text for word in words]
    _check_length("The line", sum(map(len, texts)), LONGEST_LINE)
    for number, text in enumerate(texts, 1):
        _check_length(f"Word {number}", len(text), LONGEST_WORD)
        if NOT_TEXT.search(text):
            raise Misunderstood(f"Word {number} is not UTF-8 text. Check the terminal's encoding.")


def parse(words: Sequence[Word], verbs: Mapping[str, Command]) -> Line:
    _check_words(words)
    if not words or words[0].key is not None:
        raise Misunderstood("A line starts with a verb. Try help.")
    verb = fold(words[0].text).replace("_", "-")
    if not (found := verbs.get(verb)):
        raise Misunderstood(f'"{words[0].text}" is not a command.{suggestion(verb, verbs, "Try help.")}')
    _check_for_slips(found, words[1:])
    names, texts = [], {}
    for word in words[1:]:
        key, text = word
        if key is None:
            names.append(text)
        elif _is_part_of_name(found, key):
            names.append(f"{key}{' = ' if isinstance(word, SpacedWord) else '='}{text}")
        elif fold(key) in texts:
            raise Misunderstood(f"{key}= is given twice.")
        elif fold(key)[:1] in ("", "<"):
            raise Misunderstood(f'"{key}=" is not a key.')
        else:
            texts[fold(key)] = text
    last = len(found.names) - 1
    if found.rest and names[last:]:
        names[last:] = [found.rest.join(names[last:])]
    if extra := names[last + 1 :]:
        parted = "" in texts.values() or any(name.startswith("=") for name in extra)
        hint = "Write key=value with no space." if parted else "Put double quotes around a name with spaces."
        if not parted and re.fullmatch(r"[-+]?[0-9.]+", extra[0]):
            hint = "A value needs its key, as in key=value."
        raise Misunderstood(f'{verb} did not expect "{extra[0]}". {hint} Usage: {found.usage}')
    return found.line({param.key: name for param, name in zip(found.names, names, strict=False)} | texts)


def _check_for_slips(found: Command, words: Sequence[Word]) -> None:
    """Refuse a key that was mistyped in free text, where it would be published instead of obeyed."""
    if not _takes_free_text(found):
        return
    from difflib import get_close_matches

    keys = [param.key for param in found.keys]
    unquoted = []
    for word in words:
        if word.key is None and not isinstance(word, QuotedWord):
            unquoted.append(word.text)
        elif word.key is not None and fold(word.key) not in keys:
            unquoted.append(f"{word.key}={word.text}")
    for slip in KEY_IN_TEXT.finditer(fold(" ".join(unquoted))):
        key, sign, value = slip["key"] or slip["option"], slip["sign"], slip["value"]
        near = get_close_matches(key, keys, n=1, cutoff=0.7)
        switch = value in ("yes", "no", "true", "false")
        if (sign == "=" and (near or switch)) or (near and (switch or sign is None)):
            raise Misunderstood(
                f'{found.verb} would take "{slip[0]}" for text. Did you mean {(near or keys)[0]}=? '
                "If it is text, put double quotes around the whole of it."
            )


def _takes_free_text(found: Command) -> bool:
    return bool(found.rest and found.names[-1].name == "TEXT")


def _is_part_of_name(found: Command, key: str) -> bool:
    """Free text may hold an equals sign, and so may a path, which no shell can mark as one word."""
    if not found.names or fold(key) in (param.key for param in found.keys):
        return False
    return _takes_free_text(found) or (found.names[-1].source == "file" and bool(set(key) & set("/\\")))


def check_keys(line: Line) -> None:
    for param in line.command.names:
        if param.required and not line.given.texts.get(param.key, "").strip():
            raise Misunderstood(f"{param.name} is missing. Usage: {line.command.usage}")
    if not line.command.tailor:
        line.given.allow_only(line.command.keys, line.command.verb)
