"""Parsing JSON and XML within the limits, with refusals that give the place."""

import json
import re
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import msgspec

from drillyard.base.errors import Refusal

T = TypeVar("T")

LARGEST_FILE = 16 * 2**20
DEEPEST_NESTING = 100
MOST_ELEMENTS = 500_000
TOO_DEEP = f"it is nested more than {DEEPEST_NESTING} levels deep, which is the limit."
SAVE_AGAIN = "Save it again from the program that made it."
JSON_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])', re.DOTALL)


class Misread(Refusal):
    """A fault at a place in a file, such as `line 3`."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(cause)
        self.place = place


def in_file(name: str, refusal: Refusal) -> Refusal:
    """A file's fault is never one of the command line, so this is always a plain refusal."""
    return Refusal(
        f"{name}, {refusal.place}: {refusal}" if isinstance(refusal, Misread) else f"{name}: {refusal}"
    )


def parse_json(text: str) -> Any:
    """A null is read as an absent field."""
    depth = 0
    for count, token in enumerate(JSON_BRACKET.finditer(text)):
        depth += bool(token[1]) - bool(token[2])
        if depth > DEEPEST_NESTING or count > 4 * MOST_ELEMENTS:
            cause = (
                TOO_DEEP if depth > DEEPEST_NESTING else "it has too many parts to be a sheet or a calendar."
            )
            raise Misread(f"line {text.count(chr(10), 0, token.start()) + 1}", cause)
        if depth < 0:
            break
    try:
        return json.loads(text, object_pairs_hook=lambda pairs: {k: v for k, v in pairs if v is not None})
    except json.JSONDecodeError as error:
        short = error.pos >= len(text.rstrip()) or (depth > 0 and "\n" not in text[error.pos :].rstrip())
        cause = (
            "the file is cut short" if short else f"this is not valid JSON ({error.msg.removesuffix(' at')})"
        )
        raise Misread(f"line {error.lineno}, column {error.colno}", f"{cause}. {SAVE_AGAIN}") from None
    except ValueError:
        raise Refusal(f"it holds a number of thousands of digits. {SAVE_AGAIN}") from None


def shaped(data: Any, shape: type[T]) -> T:
    try:
        return msgspec.convert(data, shape, strict=False)
    except UnicodeError:
        raise Refusal(f"it holds text that is not valid Unicode. {SAVE_AGAIN}") from None
    except msgspec.ValidationError as error:
        cause, _, place = str(error).replace("`", "").partition(" - at $")
        raise Misread(f"at {place.lstrip('.') or 'the top'}", f"{cause}. {SAVE_AGAIN}") from None


def parse_xml(content: bytes) -> Element:
    """Tags lose their namespace, and each element has its `line`."""
    builder, parser = TreeBuilder(), expat.ParserCreate(namespace_separator="}")
    depth = elements = 0

    def refuse(cause: str) -> None:
        raise Misread(f"line {parser.CurrentLineNumber}", cause)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements
        depth, elements = depth + 1, elements + 1
        if depth > DEEPEST_NESTING:
            refuse(TOO_DEEP)
        if elements > MOST_ELEMENTS:
            refuse(f"it has more than {MOST_ELEMENTS:,} elements, which is the limit.")
        builder.start(tag.rpartition("}")[2], attributes | {"line": str(parser.CurrentLineNumber)})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition("}")[2])

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    # Entities are declared only there, and a few of them can expand without bound.
    parser.StartDoctypeDeclHandler = lambda *_: refuse("a DOCTYPE is not allowed, and no sheet has one.")
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        fault = expat.ErrorString(error.code)
        short = fault in (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN)
        cause = "the file is cut short" if short else f"this is not valid XML ({fault})"
        raise Misread(f"line {error.lineno}", f"{cause}. {SAVE_AGAIN}") from None
    except (LookupError, ValueError):
        raise Misread("line 1", "it declares an encoding that cannot be read. Save it as UTF-8.") from None
    return builder.close()
