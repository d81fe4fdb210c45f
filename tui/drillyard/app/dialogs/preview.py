"""Drawing what a form's command would do."""

from collections.abc import Iterator

from drillyard.app.context import ScreenContext
from drillyard.app.news_pane import Said, telling
from drillyard.app.styled_text import BAD, NOTICE, PLAIN, Line, paragraph
from drillyard.base.text import percent
from drillyard.session.previews import Preview


def preview_lines(context: ScreenContext | None, preview: Preview, width: int) -> list[Line]:
    return [line for text, style in _said(context, preview) for line in paragraph(text, width, style, hang=2)]


def _said(context: ScreenContext | None, preview: Preview) -> Iterator[Said]:
    if preview.refusal:
        yield preview.refusal, BAD
    if roll := preview.roll:
        odds = "" if roll.chance is None else f" ({percent(roll.chance)})"
        yield f"{roll.dice}. {roll.explanation}{odds}.", PLAIN
    events = telling(preview.events, dated=False)
    yield from events[:1]
    if context and preview.forecast and (forecast := context.session.idle_work.result_of(preview.forecast)):
        yield " ".join(forecast.sentences), PLAIN
    yield from ((remark, PLAIN) for remark in preview.remarks)
    yield from ((line, NOTICE) for line in preview.told)
    yield from events[1:]
