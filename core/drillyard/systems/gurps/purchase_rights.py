"""Rights to buy a skill or a level: earning them, and their lapsing."""

from collections import Counter
from collections.abc import Iterable

from drillyard.base.frozen import replace
from drillyard.rules.effects import ChangeSubject, Effects, Say
from drillyard.systems.gurps import messages
from drillyard.systems.gurps.state import GurpsSkill, Right, RightKind

USUAL_SESSIONS = 2  # This one and the next.


def counted(rights: Iterable[Right]) -> tuple[Right, ...]:
    """The same rights, oldest first, with like ones counted together."""
    times: Counter[Right] = Counter()
    for right in rights:
        times[replace(right, times=1)] += right.times
    return tuple(replace(right, times=total) for right, total in times.items() if total)


def earn_right(skill: GurpsSkill, kind: RightKind, sessions: int = USUAL_SESSIONS) -> Effects:
    """Rights to a level pile up. A right to the first purchase is only renewed."""
    kept = [right for right in skill.rights if kind == "level" or right.kind != kind]
    yield ChangeSubject(replace(skill, rights=counted([*kept, Right(kind, sessions)])))
    yield Say(messages.RIGHT_TO_LEVEL() if kind == "level" else messages.RIGHT_TO_SKILL())


def age_rights(skill: GurpsSkill) -> Effects:
    """What the end of a game session does to them."""
    kept = tuple(replace(right, sessions=right.sessions - 1) for right in skill.rights if right.sessions > 1)
    yield ChangeSubject(replace(skill, rights=kept))
    lapsed = sum(right.times for right in skill.rights if right.sessions <= 1)
    if lapsed:
        yield Say(messages.RIGHTS_LAPSE(rights=lapsed))
