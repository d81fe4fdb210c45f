"""The lines around every page: the header, and the banner of what waits for an answer."""

from collections.abc import Collection, Iterator

from textual.content import Content
from textual.style import Style

from drillyard.app.styled_text import (
    BAD,
    BOLD,
    GOOD,
    KEY,
    MUTED,
    NOTICE,
    PLAIN,
    Line,
    content_of,
    fitted,
    joined,
    width_of,
    wrapped,
)
from drillyard.app.widgets.charts import bar
from drillyard.base.text import count, percent
from drillyard.session.interrupted_runs import is_held_up
from drillyard.session.user_session import UserSession

BAR_WIDTH = 16
MOST_LINES_OF_REQUEST = 3


def header(session: UserSession, width: int) -> Line:
    view = session.view
    company = _company(session)
    room = max(width // 2, width - width_of(company) - 2)
    date = view.date(view.day, with_weekday=room > 60)
    notice = session.notice if session.actor.local else ""
    place = joined(
        [[(f"Day {view.day}", KEY)], [(date, BOLD)], [(session.campaign_name, PLAIN)], [(notice, MUTED)]]
    )
    return [*fitted(place, room), *fitted(company, width - room, to_right=True)]


def _company(session: UserSession) -> Line:
    """Who is connected, while the campaign is served."""
    is_served = session.notice or session.remote.present_elsewhere
    guests = [each for each in session.present if is_served and not (each.local and session.actor.local)]
    names = dict.fromkeys(each.name + " (watching)" * (each.role == "watcher") for each in guests)
    return joined(([("● ", GOOD), (name, PLAIN)] for name in names), "  ")


def progress_line(session: UserSession) -> Line:
    """Empty unless a long job goes on."""
    if session.progress is None:
        return ()
    done, asked = session.progress
    if session.is_stopping:
        return [("Stopping…", NOTICE)]
    if not asked:
        return [("Working… Esc stops it.", NOTICE)]
    return [*bar(done / asked, BAR_WIDTH, NOTICE), (f" {done:,} of {asked:,}. Esc stops it.", NOTICE)]


def banner(session: UserSession, width: int, *, offers_run: bool, without: Collection[str]) -> Content:
    return Content("\n").join(_banner_lines(session, width, offers_run, without))


def _banner_lines(
    session: UserSession, width: int, offers_run: bool, without: Collection[str]
) -> Iterator[Content]:
    view = session.view
    if session.progress:
        yield content_of(progress_line(session)) + _buttons(("escape", "Stop"))
    if session.damage:
        yield content_of([(session.damage, BAD)])
    elif warnings := session.warnings:
        yield content_of([(warnings[0], BAD), _more(len(warnings))]) + _buttons(("escape", "Clear"))
    if "rolls" not in without and (rolls := session.rolls_to_answer()):
        roll = rolls[0]
        chance = "" if roll.chance is None else f" ({percent(roll.chance)})"
        what = f"{roll.roller} to roll {roll.dice} for {roll.subject}, {roll.spoken_need}{chance}"
        yield content_of([(what, NOTICE), _more(len(rolls))]) + _buttons(("r", "Roll"))
    run = session.run
    if offers_run and run and run.goal_day > view.day and not is_held_up(view) and not session.progress:
        left = f"{count(run.goal_day - view.day, 'day')} left, to {view.short_date(run.goal_day)}"
        yield content_of([(left, NOTICE)]) + _buttons(("C", "Continue"))
    if "messages" not in without and (unread := [each for each in view.letters if each.is_new]):
        where = ("8", "Table") if session.actor.is_gm else ("0", "Home")
        sentence = fitted([(unread[0].sentence, NOTICE)], min(len(unread[0].sentence), width - 22))
        yield content_of([*sentence, _more(len(unread))]) + _buttons(where)
    if "requests" not in without and (proposals := view.proposals):
        lines = wrapped([(f"{proposals[0].by}: {proposals[0].sentence}", NOTICE)], width)
        shown = lines[:MOST_LINES_OF_REQUEST]
        cut = " … status shows it whole" * (len(lines) > len(shown))
        answers = [("y", "Approve"), ("Y", "Decline")] if session.actor.is_gm else [("Y", "Withdraw")]
        yield content_of(*shown) + content_of([(cut, MUTED), _more(len(proposals))]) + _buttons(*answers)


def _more(how_many: int) -> tuple[str, str]:
    return (f"  +{how_many - 1} more" if how_many > 1 else ""), MUTED


def _buttons(*keys: tuple[str, str]) -> Content:
    """Each key with its label. A click is as the key."""
    parts: list[str | Content] = []
    for key, label in keys:
        click = Style.from_meta({"@click": f"app.simulate_key('{key}')"})
        name = "Esc" if key == "escape" else key
        parts += ["  ", Content(f"\xa0{name}\xa0{label}\xa0").stylize(click)]
    return Content.assemble(*parts)
