"""The lines around every screen: the header, and the banner of what waits for an answer."""

from collections.abc import Iterator, Sequence

from drillyard.app.ink import (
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
from drillyard.app.pages.page import Page
from drillyard.app.runs import Run, is_held_up
from drillyard.app.seat import Seat
from drillyard.rules.rolls import DueRoll
from drillyard.base.text import count, percent

MAIN_PAGES = 4  # The last to lose their titles in a narrow header.
LEAST_NAME_WIDTH = 10
BAR_WIDTH = 20


def header(seat: Seat, pages: Sequence[Page], current: Page, width: int) -> Line:
    view, calendar = seat.view, seat.view.book.state.calendar
    day = f"Day {view.day}"
    dates = (
        [f" {calendar.date(view.day, with_weekday=weekday)}" for weekday in (True, False)]
        if calendar
        else [""]
    )
    name = f"  {seat.host.game.folder.path.name}"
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


def company(seat: Seat, width: int) -> list[Line]:
    """Who is connected, as a second line of the header."""
    if not seat.host.notice:
        return []
    actors = (sitter.actor for sitter in seat.host.sitters)
    names = dict.fromkeys(
        f"{each.name} (watching)" if each.role == "watcher" else each.name for each in actors
    )
    notice = f"{seat.host.notice}. " if seat.actor.local else ""
    return [[(fit(f" {notice}Here: {', '.join(names)}", width), DIM)]]


def rolls_to_answer(seat: Seat) -> list[DueRoll]:
    """The waiting rolls that this user can make, those that hold up the days first."""
    campaign = seat.view.campaign
    mine = [
        r
        for r in campaign.waiting_rolls()
        if seat.actor.is_gm or seat.actor.owns(campaign.state.characters[r.roller])
    ]
    return sorted(mine, key=lambda roll: roll.left)


def banner(seat: Seat, run: Run | None, width: int) -> Iterator[Line]:
    view, damage = seat.view, seat.host.game.damage
    if seat.progress:
        done, asked = seat.progress
        how_far = f"{bar(done / asked, BAR_WIDTH)} {done:,} of {asked:,}." if asked else "Working…"
        yield [(" Stopping…" if seat.stopping else f" {how_far} Esc stops it.", NOTICE)]
    if damage:
        yield from paragraph(str(damage) if seat.actor.local else "The save cannot be read.", width, BAD)
    elif warnings := seat.host.warnings_for(seat.actor):
        more = f", and shows the next of {len(warnings)}" if warnings[1:] else ""
        yield from paragraph(f"{warnings[0]}   (Esc clears this{more})", width, BAD)
    if rolls := rolls_to_answer(seat):
        roll, shown = rolls[0], view.roll(rolls[0])
        chance = "" if shown.chance is None else f" ({percent(shown.chance)})"
        need = shown.explanation.rpartition(": ")[2].removeprefix(f"{roll.dice} ")
        what = f"{view.campaign.name_of(roll.roller)} to roll {roll.dice} for {roll.skill}, {need}{chance}"
        yield from _waiting(what, len(rolls), "r Roll", width)
    if run and run.goal_day > view.day and not is_held_up(view) and not seat.progress:
        left = f"{count(run.goal_day - view.day, 'day')} left, to {view.campaign.when(run.goal_day)}"
        yield from _waiting(left, 1, "C Continue", width)
    if proposals := view.proposals():
        keys = "y Approve  Y Decline" if seat.actor.is_gm else "Y Withdraw"
        yield from _waiting(f"{proposals[0].by} proposes: {proposals[0].line}", len(proposals), keys, width)


def _waiting(what: str, how_many: int, keys: str, width: int) -> list[Line]:
    ending = f" +{how_many - 1} more  {keys} " if how_many > 1 else f"  {keys} "
    first, *rest = paragraph(what, width - len(ending), NOTICE, hang=2)
    more: list[Line] = [[("   … status shows it whole", NOTICE)]] if rest[2:] else rest[1:]
    return [[*sized(first, width - len(ending)), (ending, BOLD)], *rest[:1], *more]
