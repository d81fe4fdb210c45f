"""The report for the group's chat, in Markdown: what each character learned, paid and has under way."""

import re
from collections.abc import Iterable, Iterator
from typing import get_args

from drillyard.base.stopping import stop_if_asked
from drillyard.base.text import count, number, printable
from drillyard.exchange.report.readers import Coverage
from drillyard.exchange.report.tally import CharacterTally, Tally
from drillyard.rules.characters import SubjectKind
from drillyard.views.campaign_view import CampaignView
from drillyard.views.queue import TrainingRow
from drillyard.views.roster import CharacterRow, SubjectRow

# Markdown's own signs, and those by which a chat makes links, emoji and spoilers.
MARKUP = re.compile(r"[\\`*_\[\]<>|~#&@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^[0-9])[.)]")


def literal(text: str) -> str:
    """A user's text, written so that nothing in it is taken for markup."""
    return MARKUP.sub(r"\\\g<0>", printable(text))


def report_lines(view: CampaignView, coverage: Coverage, *, npcs: bool) -> Iterator[str]:
    """`view` is the readers' own."""
    characters = [each for each in view.roster.rows() if npcs or not each.npc]
    tally = Tally(view, coverage.start, [each.id for each in characters])
    yield f"# Downtime, {literal(view.when(coverage.first_day))} to {literal(view.when(view.day))}"
    if tally.is_incomplete:
        yield from _paragraph("Part of the history is lost, so this report may be incomplete.")
    is_empty = True
    for character in characters:
        stop_if_asked()
        if lines := list(_about_character(view, character, tally)):
            yield from _paragraph(f"## {literal(character.name)}")
            yield from lines
            is_empty = False
    if is_empty:
        yield from _paragraph("Nobody has learned or paid anything, and nothing is under way.")
    yield from _titled_list("Changes to the past", (literal(each.text) for each in tally.amendments))
    yield from _titled_list(
        "Secrets", (f"Day {each.day}: {literal(each.sentence)}" for each in tally.secrets)
    )


def _paragraph(line: str) -> list[str]:
    return ["", line]


def _titled_list(title: str, items: Iterable[str]) -> list[str]:
    """Nothing at all without any items."""
    lines = [f"- {item}" for item in items]
    return [*_paragraph(f"**{title}**"), *lines] if lines else []


def _about_character(view: CampaignView, character: CharacterRow, tally: Tally) -> Iterator[str]:
    own = tally.characters[character.id]
    subjects = {
        row.key: row for kind in get_args(SubjectKind) for row in view.roster.subjects(character.id, kind)
    }
    trainings = [view.queue.row(training_id) for training_id in view.queue.ids(character.id)]
    sheet_changes = [
        *_changed_subjects(own, subjects.values(), trainings),
        *_changed_balances(own, character),
    ]
    yield from _titled_list("Learned", _learned(own, subjects))
    yield from _titled_list("Paid", _amounts(own, character, paid=True))
    yield from _titled_list("Received", _amounts(own, character, paid=False))
    yield from _titled_list("Change on the sheet", sheet_changes)
    yield from _titled_list("Under way", (_under_way(training, tally) for training in trainings))


def _learned(tally: CharacterTally, subjects: dict[str, SubjectRow]) -> Iterator[str]:
    for key, (before, after) in tally.levels.items():
        if key in subjects and after not in (None, before):
            gain = f"new, at {after}" if before is None else f"{before} → {after}"
            yield f"{literal(subjects[key].name)}: {gain}"


def _amounts(tally: CharacterTally, character: CharacterRow, *, paid: bool) -> Iterator[str]:
    for heading, total in tally.amounts.items():
        if heading.is_paid == paid:
            amount = character.show_money(total) if heading.currency == "money" else count(total, "point")
            yield f"{literal(heading.what)}: {amount}"


def _changed_subjects(
    tally: CharacterTally, subjects: Iterable[SubjectRow], trainings: list[TrainingRow]
) -> Iterator[str]:
    """Against the imported sheet where there is one, since gains stay to be copied until it has them."""
    # Hours and study points gather without a line in the log.
    worked_on = tally.subjects_logged | {training.subject_key for training in trainings if training.days_done}
    for subject in subjects:
        has_changed = subject.differs_from_import
        if has_changed is None:
            has_changed = subject.key in tally.levels or (subject.key in worked_on and subject.has_gains)
        if has_changed:
            level = "no level yet" if subject.own_level is None else str(subject.own_level)
            yield f"{literal(subject.name)}: {', '.join([level, *subject.remarks])}"


def _changed_balances(tally: CharacterTally, character: CharacterRow) -> Iterator[str]:
    currencies = {heading.currency for heading in tally.amounts}
    if "money" in currencies and character.money is not None:
        yield f"Money: {character.show_money(character.money)}"
    if "points" in currencies:
        yield f"Unspent points: {number(character.points)}"


def _under_way(training: TrainingRow, tally: Tally) -> str:
    """A teacher who is left out of the report is not named."""
    may_name_teacher = training.teacher_id is None or training.teacher_id in tally.characters
    teacher = training.teacher if may_name_teacher else "a teacher"
    with_teacher = "" if teacher == "self" else f" with {literal(teacher)}"
    goal = "" if training.goal is None else f" toward {training.goal}"
    gauge = training.gauge
    progress = f"{number(gauge.done)} of {number(gauge.needed)} {gauge.unit}"
    state = "" if training.state == "active" else f", {training.state}"
    return f"{literal(training.subject)}{goal}: {training.method_title}{with_teacher}, {progress}{state}"
