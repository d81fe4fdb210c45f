"""The report for the group's chat, in Markdown: what each character learned, paid and has under way."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from drillyard.campaign import accounts
from drillyard.campaign.model.roles import Actor
from drillyard.views.campaign_view import CampaignView
from drillyard.exchange.records_out import entries_since, events_since
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character, Level, SheetLine, Training
from drillyard.base.text import coins, count, fold, number, printable

# Markdown's own signs, and those by which a chat makes links, emoji and spoilers.
MARKUP = re.compile(r"[\\`*_\[\]<>|~#&@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^[0-9])[.)]")
BOOKKEEPING = ("Opening balance", "Correction")


def literal(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", printable(text))


@dataclass
class Doings:
    """What the history holds of one character. Skills are by key."""

    levels: dict[str, tuple[Level | None, Level | None]] = field(default_factory=dict)
    touched: set[str] = field(default_factory=set)
    amounts: defaultdict[tuple[str, str, bool], Decimal] = field(default_factory=lambda: defaultdict(Decimal))


def readers_of(view: CampaignView, *, npcs: bool, secrets: bool) -> Actor:
    """Once anyone has a player, the group is shown what players may see. Until then, all but the NPCs."""
    also_sees: set[Literal["party", "everyone", "secrets"]] = set()
    if npcs:
        also_sees.add("everyone")
    elif not any(each.player for each in view.campaign.roster()):
        also_sees.add("party")
    if secrets:
        also_sees.add("secrets")
    return Actor("the group", "watcher", also_sees=frozenset(also_sees))


class Report:
    def __init__(self, view: CampaignView, since: int, *, npcs: bool, secrets: bool) -> None:
        self.view = CampaignView(view.book, readers_of(view, npcs=npcs, secrets=secrets))
        self.since = since
        self.lost = False
        self.shown = {each.id: each for each in self.view.campaign.roster() if npcs or not each.npc}
        self.doings = {identity: Doings() for identity in self.shown}
        self.notes: list[str] = []
        self._read_log()
        self._read_ledger()

    def _read_log(self) -> None:
        for event in events_since(self.view, self.since):
            self.lost |= event.day < 0
            if event.character and event.character not in self.shown:
                continue
            if event.secret:
                self.notes.append(f"Day {event.day}: {literal(self.view.sentence(event))}")
            if event.character and event.skill and event.kind != "change":
                doings, key = self.doings[event.character], fold(event.skill)
                doings.touched.add(key)
                if event.levels:
                    doings.levels[key] = (doings.levels.get(key, event.levels)[0], event.levels[1])

    def _read_ledger(self) -> None:
        for entry in entries_since(self.view, self.since):
            doings = self.doings.get(entry.character)
            if doings and entry.what not in BOOKKEEPING:
                doings.amounts[entry.currency, entry.what, entry.amount < 0] += abs(accounts.total(entry))

    def lines(self) -> Iterator[str]:
        when = self.view.campaign.when
        yield f"# Downtime, {literal(when(self.since))} to {literal(when(self.view.day))}"
        if self.lost:
            yield from ("", "Part of the history is lost, so this report may be incomplete.")
        quiet = True
        for character in self.shown.values():
            if parts := list(self._parts(character)):
                yield from ("", f"## {literal(character.name)}", *parts)
                quiet = False
        if quiet:
            yield from ("", "Nobody has learned or paid anything, and nothing is under way.")
        yield from _part("Secrets", self.notes)

    def _parts(self, character: Character) -> Iterator[str]:
        doings = self.doings[character.id]
        sheet = {fold(each.skill.name): each for each in self.view.sheet(character)}
        learned = [
            f"{literal(sheet[key].skill.name)}: {_gain(before, after)}"
            for key, (before, after) in doings.levels.items()
            if key in sheet and before != after and after is not None
        ]
        yield from _part("Learned", learned)
        yield from _part("Paid", _amounts(doings, out=True))
        yield from _part("Received", _amounts(doings, out=False))
        yield from _part("Change on the sheet", self._sheet_changes(character, sheet))
        trainings = self.view.campaign.trainings_of(character)
        yield from _part("Under way", [self._under_way(each) for each in trainings if each.skill in sheet])

    def _sheet_changes(self, character: Character, sheet: dict[str, Learner]) -> Iterator[str]:
        """Against the imported sheet where there is one, since gains stay to be copied until it has them."""
        doings, imported = self.doings[character.id], character.last_import
        # Hours and study points gather without a line in the log.
        trainings = self.view.campaign.trainings_of(character)
        touched = doings.touched | {each.skill for each in trainings if each.days_done}
        for key, learner in sheet.items():
            skill = learner.skill
            if imported:
                line = imported.skills.get(key, SheetLine())
                now = (skill.points, skill.study_hours, skill.relative)
                moved = key in imported.skills and learner.level != line.level
                due = moved or now != (line.points, line.study_hours, line.relative)
            else:
                progress = skill.points or skill.study_points or skill.study_hours or skill.task_points
                due = key in doings.levels or (key in touched and bool(progress))
            if due:
                level = "no level yet" if learner.level is None else str(learner.level)
                yield f"{literal(skill.name)}: {', '.join([level, *learner.system.remarks(learner)])}"
        currencies = {currency for currency, _, _ in doings.amounts}
        if "money" in currencies and character.money is not None:
            yield f"Money: {coins(character.money)}"
        if "points" in currencies:
            yield f"Unspent points: {number(character.points)}"

    def _under_way(self, training: Training) -> str:
        row = self.view.training(training)
        lesson, (done, needed, unit) = row.lesson, row.progress
        goal = "" if row.goal is None else f" toward {row.goal}"
        teacher = lesson.teacher_name if training.teacher in (None, *self.shown) else "a teacher"
        how = lesson.method.title + ("" if teacher == "self" else f" with {literal(teacher)}")
        state = "" if row.state == "active" else f", {row.state}"
        return f"{literal(lesson.skill.name)}{goal}: {how}, {number(done)} of {number(needed)} {unit}{state}"


def _gain(before: Level | None, after: Level) -> str:
    return f"new, at {after}" if before is None else f"{before} → {after}"


def _amounts(doings: Doings, *, out: bool) -> Iterator[str]:
    for (currency, what, paid), amount in doings.amounts.items():
        if paid == out:
            yield f"{literal(what)}: {coins(amount) if currency == 'money' else count(amount, 'point')}"


def _part(title: str, items: Iterable[str]) -> list[str]:
    lines = [f"- {item}" for item in items]
    return ["", f"**{title}**", *lines] if lines else []
