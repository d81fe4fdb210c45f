"""Dividing a report into parts, each of which fits one message of a chat."""

from collections.abc import Iterator
from typing import NamedTuple

LONGEST_PART = 1_999
LONGEST_LINE = 400  # So that one always fits under its headings, even if it is all emoji.
ROOM_FOR_NUMBER = len(" (part 99999 of 99999)")
CONTINUED = " (continued)"
BETWEEN_PARTS = "\n\n---\n\n"


class TitledList(NamedTuple):
    """Lines of Markdown, under a title."""

    title: str
    items: list[str]


class Section(NamedTuple):
    """All about one character, say. It is divided only if it does not fit a part of its own."""

    heading: str  # Empty for none.
    lists: list[TitledList]


class Report(NamedTuple):
    """A report in Markdown, not yet divided."""

    title: str
    remarks: list[str]
    sections: list[Section]


def length_in_a_chat(text: str) -> int:
    """As the strictest would count it: in UTF-16, and with the line ends of Windows."""
    return len(text.encode("utf-16-le")) // 2 + text.count("\n")


def in_parts(report: Report) -> list[str]:
    """Each has the report's title, and its number if there are several."""
    title = f"# {report.title}"
    room = LONGEST_PART - length_in_a_chat(title) - ROOM_FOR_NUMBER
    bodies = ["".join(f"\n\n{remark}" for remark in report.remarks)]
    for section in report.sections:
        for text in _pieces(section, room):
            if bodies[-1] and length_in_a_chat(bodies[-1] + text) > room:
                bodies.append("")
            bodies[-1] += text
    if len(bodies) == 1:
        return [title + bodies[0]]
    return [f"{title} (part {number} of {len(bodies)}){body}" for number, body in enumerate(bodies, 1)]


def _pieces(section: Section, room: int) -> Iterator[str]:
    """A piece that goes on from another repeats the heading, and the title of the list."""
    heading = f"\n\n## {section.heading}" if section.heading else ""
    piece = heading
    has_items = False
    for title, items in section.lists:
        title_line = f"\n\n**{title}**"
        title_to_come = title_line
        for line in (line for item in items for line in _lines(item)):
            if has_items and length_in_a_chat(piece + title_to_come + line) > room:
                yield piece
                piece = heading and heading + CONTINUED
                title_to_come = title_line
            piece += title_to_come + line
            title_to_come = ""
            has_items = True
    yield piece


def _lines(item: str) -> Iterator[str]:
    """A very long item becomes several. No sign is parted from the backslash that makes it literal."""
    prefix = "\n- "
    while len(item) > LONGEST_LINE:
        end = item.rfind(" ", LONGEST_LINE // 2, LONGEST_LINE)
        if end < 0:
            backslashes = LONGEST_LINE - len(item[:LONGEST_LINE].rstrip("\\"))
            end = LONGEST_LINE - backslashes % 2
        yield prefix + item[:end]
        item = item[end:].lstrip()
        prefix = "\n- … "
    yield prefix + item
