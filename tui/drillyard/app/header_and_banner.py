"""The lines around every screen: the header, and the banner of what waits for an answer."""

from collections.abc import Iterator, Sequence

from drillyard.app.context import ScreenContext
from drillyard.app.pages.page import Page
from drillyard.app.styled_text import (
    BAD,
    BOLD,
    CHOSEN,
    DIM,
    NOTICE,
    PLAIN,
    Line,
    Span,
    bar,
    fit,
    paragraph,
    sized,
    width_of,
)
from drillyard.base.text import count, percent
from drillyard.session.runs import UnfinishedRun, is_held_up

MAIN_PAGES = 4  # The last to lose their titles in a narrow header.
LEAST_NAME_WIDTH = 10
BAR_WIDTH = 20


def header(context: ScreenContext, pages: Sequence[Page], current: Page, width: int) -> Line:
    view = context.session.view
    day = f"Day {view.day}"
    dates = [f" {view.date(view.day, with_weekday=weekday)}".rstrip() for weekday in (True, False)]
    name = f"  {context.session.campaign_name}"
    for date, named in ((dates[0], len(pages)), (dates[-1], MAIN_PAGES), (dates[-1], 0)):
        tabs = [_tab(number, page, current, named) for number, page in enumerate(pages, 1)]
        room = width - width_of(tabs)
        if room > len(day + date) + min(len(name), LEAST_NAME_WIDTH):
            break
    return [*sized([(f" {day}", BOLD), (date, PLAIN), (name, DIM)], room - 1), (" ", PLAIN), *tabs]


def _tab(number: int, page: Page, current: Page, named: int) -> Span:
    if page is current:
        return f"[{number} {page.title}]", CHOSEN
    return f" {number} {page.title} " if number <= named else f" {number} ", PLAIN


def company(context: ScreenContext, width: int) -> list[Line]:
    """Who is connected, as a second line of the header."""
    if not context.session.notice:
        return []
    actors = context.session.present
    names = dict.fromkeys(
        f"{each.name} (watching)" if each.role == "watcher" else each.name for each in actors
    )
    notice = f"{context.session.notice}. " if context.session.actor.local else ""
    return [[(fit(f" {notice}Here: {', '.join(names)}", width), DIM)]]


def banner(context: ScreenContext, run: UnfinishedRun | None, width: int) -> Iterator[Line]:
    view, damage = context.session.view, context.session.damage
    if context.session.progress:
        done, asked = context.session.progress
        how_far = f"{bar(done / asked, BAR_WIDTH)} {done:,} of {asked:,}." if asked else "Working…"
        yield [(" Stopping…" if context.session.is_stopping else f" {how_far} Esc stops it.", NOTICE)]
    if damage:
        yield from paragraph(damage, width, BAD)
    elif warnings := context.session.warnings:
        more = f", and shows the next of {len(warnings)}" if warnings[1:] else ""
        yield from paragraph(f"{warnings[0]}   (Esc clears this{more})", width, BAD)
    if rolls := context.session.rolls_to_answer():
        roll = rolls[0]
        chance = "" if roll.chance is None else f" ({percent(roll.chance)})"
        what = f"{roll.roller} to roll {roll.dice} for {roll.subject}, {roll.need}{chance}"
        yield from _waiting(what, len(rolls), "r Roll", width)
    if run and run.goal_day > view.day and not is_held_up(view) and not context.session.progress:
        left = f"{count(run.goal_day - view.day, 'day')} left, to {view.when(run.goal_day)}"
        yield from _waiting(left, 1, "C Continue", width)
    if proposals := view.proposals:
        keys = "y Approve  Y Decline" if context.session.actor.is_gm else "Y Withdraw"
        yield from _waiting(f"{proposals[0].by} proposes: {proposals[0].line}", len(proposals), keys, width)


def _waiting(what: str, how_many: int, keys: str, width: int) -> list[Line]:
    ending = f" +{how_many - 1} more  {keys} " if how_many > 1 else f"  {keys} "
    first, *rest = paragraph(what, width - len(ending), NOTICE, hang=2)
    more: list[Line] = [[("   … status shows it whole", NOTICE)]] if rest[2:] else rest[1:]
    return [[*sized(first, width - len(ending)), (ending, BOLD)], *rest[:1], *more]
