"""Events as rows of a table: a mark for each kind, and dice as dice."""

from collections.abc import Sequence

from drillyard.app.styled_text import (
    ACCENT,
    BAD,
    BOLD,
    GOOD,
    HEADING,
    MUTED,
    NOTICE,
    PLAIN,
    Line,
    Span,
    joined,
)
from drillyard.app.widgets.columns import Column, Row, column_for
from drillyard.rules.dice import FUDGE_SIGNS, Throw, read_dice
from drillyard.rules.roll_wording import modifiers_in_words, spoken_need
from drillyard.rules.rolls import RollRecord
from drillyard.views.campaign_view import CampaignView
from drillyard.views.log import EventRow
from drillyard.views.pages import LOST_DAY
from drillyard.views.roster import level_text

MOST_DICE_DRAWN = 8
LEAST_WIDTH_FOR_COLUMNS = 70
RESULT_MARKS: dict[str | None, Span] = {
    "critical success": ("★", GOOD),
    "success": ("✓", GOOD),
    "failure": ("✗", MUTED),
    "critical failure": ("‼", BAD),
}
RESULT_WORDS: dict[str | None, Span] = {
    "critical success": ("\xa0CRITICAL\xa0SUCCESS\xa0", f"bold reverse {GOOD}"),
    "success": ("SUCCESS", f"bold {GOOD}"),
    "failure": ("failure", BAD),
    "critical failure": ("\xa0CRITICAL\xa0FAILURE\xa0", f"bold reverse {BAD}"),
}
KIND_MARKS: dict[str, Span] = {
    "roll": ("◆", ACCENT),
    "level": ("▲", GOOD),
    "stall": ("!", f"bold {BAD}"),
    "purse": ("$", NOTICE),
    "note": ("“", NOTICE),
    "ruling": ("§", NOTICE),
    "rule": ("§", NOTICE),
    "training": ("»", ACCENT),
}
OTHER_MARK = ("·", MUTED)


def mark_of(event: EventRow) -> Span:
    return RESULT_MARKS.get(event.result) or KIND_MARKS.get(event.kind, OTHER_MARK)


def dice_of(roll: RollRecord) -> Line:
    """Each die with its face, and the total. Dice that are not simply added up are told in words."""
    if roll.dice is None or roll.total is None:
        return [("no dice can make it", MUTED)]
    dice = read_dice(roll.dice)
    if dice.scoring or not 0 < len(roll.faces) <= MOST_DICE_DRAWN:
        return [("rolled ", MUTED), (dice.describe(Throw(roll.total, roll.faces)), BOLD)]
    spans: list[Span] = []
    for face in roll.faces:
        sign = FUDGE_SIGNS[face] if dice.are_fudge_dice else str(face)
        spans += [("▐", PLAIN), (sign, "bold reverse"), ("▌", PLAIN)]
    if len(roll.faces) == 1 and not dice.plus:
        return spans
    plus = f"{dice.plus:+} " if dice.plus else ""
    return [*spans, (f"{plus}=\xa0", MUTED), (f"{dice.describe(Throw(roll.total)):\xa0>2}", BOLD)]


def roll_line(event: EventRow) -> Line:
    """What was thrown, what was needed, and what came of it. For any other event, its text."""
    roll = event.roll
    if roll is None or not event.tells_its_roll:
        tone = GOOD if event.levels else BAD if event.kind == "stall" else PLAIN
        return [(event.text, tone), (event.marks, MUTED)]
    parts: list[Line] = [dice_of(roll), [(spoken_need(roll), PLAIN)]]
    if roll.result:
        parts.append([RESULT_WORDS[roll.result]])
    return joined(parts, "  ")


def _under_roll(event: EventRow) -> list[Line]:
    if event.roll is None or not event.tells_its_roll:
        return []
    modifiers = modifiers_in_words(event.roll)
    outcome: Line = [(event.text_besides_roll, GOOD if event.levels else PLAIN)]
    if event.levels:
        before, after = map(level_text, event.levels)
        outcome = [(f"{before}\xa0→\xa0{after} ", f"bold {GOOD}"), *outcome]
    line = joined([[(modifiers and f"{modifiers}.", MUTED)], outcome, [(event.marks.strip(), MUTED)]], " ")
    return [line] if line else []


def day_heading(view: CampaignView, day: int) -> Line:
    if day == LOST_DAY:
        return [("Day unknown", HEADING)]
    return joined([[(f"Day {day}", HEADING)], [(view.date(day, with_weekday=True), MUTED)]])


def event_columns(events: Sequence[EventRow], width: int) -> list[Column]:
    """In a narrow table, whom an event is about stands on a line of its own."""
    if width < LEAST_WIDTH_FOR_COLUMNS:
        return [Column("", 1), Column("", 10, fills=True)]
    return [
        Column("", 1),
        column_for("", (each.character or "" for each in events), 6, width // 8),
        column_for("", (each.subject or "" for each in events), 10, width // 6),
        Column("", 46, fills=True),
    ]


def event_row(event: EventRow, width: int, above: Sequence[Line] = ()) -> Row:
    """To go with `event_columns` of the same width."""
    mark = [mark_of(event)]
    who = [(event.character or "", BOLD)]
    subject = [(event.subject or "", ACCENT)]
    if not event.topic:
        return Row([mark, roll_line(event)], above, _under_roll(event), 1, spans_from=1)
    if not event.subject and width >= LEAST_WIDTH_FOR_COLUMNS:
        return Row([mark, who, roll_line(event)], above, _under_roll(event), 2, spans_from=2)
    if width < LEAST_WIDTH_FOR_COLUMNS:
        return Row([mark, joined([who, subject], "  ")], above, [roll_line(event), *_under_roll(event)], 1)
    return Row([mark, who, subject, roll_line(event)], above, _under_roll(event), 3, spans_from=3)


def rows_by_day(view: CampaignView, events: Sequence[EventRow], width: int, day: int | None) -> list[Row]:
    """With a heading wherever the day changes from `day` on."""
    rows = []
    for event in events:
        rows.append(event_row(event, width, [day_heading(view, event.day)] if event.day != day else ()))
        day = event.day
    return rows


def brief_roll(view: CampaignView, event: EventRow) -> Line:
    """For a list of one character's rolls."""
    when = [mark_of(event), (f" {view.short_date(event.day)}", MUTED)]
    levels = " → ".join(map(level_text, event.levels or ()))
    if event.roll is None:
        return joined([when, [(event.subject or "", ACCENT)], [(levels, GOOD)]], "  ")
    return joined([when, [(event.subject or "", ACCENT)], dice_of(event.roll), [(levels, GOOD)]], "  ")
