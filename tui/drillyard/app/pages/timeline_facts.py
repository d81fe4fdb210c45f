"""What the Timeline says of the selected row, and of the day under the cursor."""

from collections.abc import Iterator

from drillyard.app.styled_text import BAD, BOLD, KEY, MUTED, NOTICE, PLAIN
from drillyard.app.widgets.columns import Row, fact_row
from drillyard.forecast.timeline import Timeline
from drillyard.forecast.timeline_chart import ChartRow
from drillyard.forecast.timeline_words import (
    When,
    chance_in_words,
    fund_sentence,
    idle_before_sentence,
    money_sentence,
    ranges_in_words,
    readiness,
)


def facts_of_row(timeline: Timeline, row: ChartRow, in_days: int, when: When) -> Iterator[Row]:
    """`in_days` is the cursor's day."""
    person = row.person
    if person is None:
        yield fact_row("Money", fund_sentence(timeline, when), BAD)
    elif line := row.training:
        yield from _facts_of_training(row, in_days, when)
        if line.money_ends_in is not None and line.forecast.median_days is not None:
            whose = "The money for it"
            yield fact_row(
                "Money", money_sentence(whose, line.money_ends_in, when, is_certain=person.is_certain), BAD
            )
    elif row.kind == "purse":
        yield fact_row(
            "Money",
            money_sentence("The purse", person.money_ends_in or 0, when, is_certain=person.is_certain),
            BAD,
        )
    elif row.kind != "unknown":
        is_certain = person.is_certain or row.kind == "away"
        days = ranges_in_words([days for days, _ in row.spans], when, is_certain=is_certain)
        yield fact_row(row.label.capitalize(), f"{days}.")
    if person and person.idle_before:
        yield fact_row("To fill", [(idle_before_sentence(person), NOTICE), (" P", KEY), (" plans.", MUTED)])


def _facts_of_training(row: ChartRow, in_days: int, when: When) -> Iterator[Row]:
    assert row.training
    forecast = row.training.forecast
    median = forecast.median_days
    late = forecast.p90_days
    if median is None:
        yield fact_row("Finished", row.training.sentences[0])
        return
    if forecast.has_one_day:
        proviso = ", if no roll is left waiting" if forecast.may_be_late else ""
        yield fact_row("Finished", f"on {when(median)}{proviso}")
        return
    nine_in_ten = "" if late is None else f", 9 in 10 by {when(late)}"
    yield fact_row("Finished", f"half the time by {when(median)}{nine_in_ten}")
    yield fact_row(
        "Chance", [(chance_in_words(row.training, in_days), BOLD), (f" by {when(in_days)}", PLAIN)]
    )


def facts_of_day(timeline: Timeline, in_days: int) -> Iterator[Row]:
    """Its reminders, and who is ready by then."""
    for reminder in timeline.reminders:
        if reminder.in_days == in_days:
            yield fact_row("Reminder", [(reminder.text, KEY), (" (secret)" * reminder.secret, MUTED)])
    for heading, names in readiness(timeline.people, in_days):
        yield fact_row(heading, names)
