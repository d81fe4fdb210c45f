"""What a form's command would do, as rows."""

from collections.abc import Iterator

from drillyard.app.event_rows import mark_of
from drillyard.app.styled_text import BAD, BOLD, NOTICE, PLAIN
from drillyard.app.widgets.columns import Row, fact_row, paragraph
from drillyard.base.text import percent
from drillyard.session.previews import Preview
from drillyard.session.user_session import UserSession


def preview_rows(session: UserSession | None, preview: Preview) -> Iterator[Row]:
    if preview.refusal:
        yield paragraph([(f"✗ {preview.refusal}", BAD)])
    if roll := preview.roll:
        odds = "" if roll.chance is None else f" ({percent(roll.chance)})"
        yield paragraph([(f"{roll.dice}  ", BOLD), (roll.explanation, PLAIN), (odds, BOLD)])
    events = [paragraph([mark_of(event), (f" {event.sentence}", PLAIN)]) for event in preview.events]
    yield from events[:1]
    yield from (paragraph([(line, NOTICE)]) for line in preview.told)
    if session and preview.forecast and (forecast := session.idle_work.result_of(preview.forecast)):
        yield from (fact_row(*fact) for fact in forecast.facts)
    yield from (paragraph([(remark, PLAIN)]) for remark in preview.remarks)
    yield from events[1:]
