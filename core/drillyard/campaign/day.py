"""One day: wages and upkeep, fees, progress, and the rolls that fall due."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from drillyard.campaign import ledger
from drillyard.campaign.campaign import Campaign
from drillyard.campaign.draft import Draft
from drillyard.campaign.keeping import end_if_over, keep_and_log, settle
from drillyard.campaign.lessons import days_served, serve
from drillyard.campaign.lulls import Lulls
from drillyard.campaign.rolling import make_roll
from drillyard.campaign.schedule import Schedule, Slot, entangled, plan_day, wage_of
from drillyard.campaign.state import by_place
from drillyard.rules.method import Lesson
from drillyard.rules.rolls import DueRoll
from drillyard.rules.wording import count

VEILED_REASON = "The teacher cannot go on with it for now. The GM can say why."


def why_not_running(campaign: Campaign, slot: Slot) -> str | None:
    """A training's reason, as the campaign's actor may know it."""
    obstacle = slot.obstacle
    if not obstacle:
        return None
    reason = obstacle.text if campaign.sees(obstacle.reveals) else VEILED_REASON
    if days := slot.countdown:
        return f"Loses all progress and payments in {count(days, 'day')}, unless paused. {reason}"
    return reason


def pass_day(draft: Draft, *, may_wait: bool, lulls: Lulls | None = None) -> None:
    schedule, state = draft.schedule, draft.state
    state.day += 1
    state.made = {}
    ledger.move_daily(draft, _flows(draft, schedule))
    worked = _work(schedule, lulls.due() if lulls else dict.fromkeys(schedule, 1))
    for lessons, roll in worked:
        may_be_over = lessons[0].said or days_served(lessons[0])  # No goal is reached in silence.
        for lesson in lessons:
            keep_and_log(draft, lesson)
        if roll:
            roll = replace(roll, trainings=tuple(lesson.training.id for lesson in lessons), day=state.day)
            make_roll(draft, roll, lessons, may_wait=may_wait)
        elif may_be_over:
            end_if_over(draft, lessons[0])
    # Last, since a teacher's own study writes back his skill as it stood that morning.
    for lessons, roll in worked:
        if roll and roll.roller != lessons[0].student.id:
            _use_up_teachers_rulings(draft, roll)
    _end_statuses(draft)
    settle(draft)
    if lulls:
        lulls.plan_tomorrow()
    _log_new_stalls(draft, schedule, draft.schedule)


def _flows(draft: Draft, schedule: Schedule) -> Iterator[ledger.Flow]:
    for character in draft.state.characters.values():
        if character.wage:
            yield character.id, "Wage", wage_of(character)
        if character.upkeep:
            yield character.id, "Upkeep", -character.upkeep
    for lesson, state, _, fee, _ in schedule.values():
        if fee and state == "active":
            yield lesson.student.id, f"Training in {lesson.skill.name}", -fee
            if lesson.teacher:
                yield lesson.teacher.id, f"Teaching {lesson.skill.name}", fee


def _work(schedule: Schedule, days: dict[str, int]) -> list[tuple[list[Lesson], DueRoll | None]]:
    """Work each for its days. Those that one roll decides are grouped at the place of the first."""
    worked: list[tuple[list[Lesson], DueRoll | None]] = []
    classes: dict[tuple[str, str, str], list[Lesson]] = {}
    for key in filter(days.get, schedule):
        slot = schedule[key]
        if slot.state == "active":
            lesson = slot.lesson.fork()
            roll = serve(lesson, days[key])
            group = classes.setdefault((roll.purpose, roll.roller, lesson.training.skill), []) if roll else []
            if not group:
                worked.append((group, roll))
            group.append(lesson)
        elif slot.countdown:
            lesson = slot.lesson.fork()
            lesson.method.idle(lesson)
            worked.append(([lesson], None))
    return worked


def _use_up_teachers_rulings(draft: Draft, roll: DueRoll) -> None:
    teacher = draft.learner(draft.state.characters[roll.roller], roll.skill)
    if teacher.skill.rulings:
        teacher.change_skill(rulings=())
        draft.put_skill(teacher)


def _end_statuses(draft: Draft) -> None:
    today = draft.state.day
    ending = [
        each for each in draft.state.characters.values() if today in (each.status_ends, each.wounds_end)
    ]
    for character in sorted(ending, key=by_place):
        if character.status_ends == today:
            after = character.status_after
            draft.change_character(character.id, status=after, status_ends=None, status_after="free")
            draft.log("change", f"The status {character.status} ends: now {after}.", character.id)
        if character.wounds_end == today:
            draft.change_character(character.id, wounded=False, wounds_end=None)
            draft.log("change", "The wounds have healed.", character.id)


@contextmanager
def logging_stalls(draft: Draft, people: Collection[str]) -> Iterator[None]:
    """Log the stalls that a change to these characters brings about between two days."""
    before = plan_day(draft.world, draft.state, entangled(draft.state, *people))
    yield
    settle(draft)
    _log_new_stalls(draft, before, plan_day(draft.world, draft.state, entangled(draft.state, *people)))


def _log_new_stalls(draft: Draft, before: Schedule, after: Schedule) -> None:
    for key, (lesson, state, obstacle, _, _) in after.items():
        if state == "stalled" and obstacle and (key not in before or before[key].state != "stalled"):
            veil = (
                {"reveals": obstacle.reveals, "veiled": f"Stalls. {VEILED_REASON}"}
                if obstacle.reveals
                else {}
            )
            text = f"Stalls. {obstacle.text}"
            draft.log("stall", text, lesson.student.id, lesson.skill.name, rule=lesson.method.name, **veil)
