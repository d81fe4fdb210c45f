"""Holding a new subject to its prerequisites, and the GM's ruling that does without them."""

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments, Parameter
from drillyard.base.value_types import YES_NO
from drillyard.campaign import messages
from drillyard.campaign.draft import Draft
from drillyard.rules.rule_inputs import Learner

WAIVE = Parameter(
    "waive", YES_NO, "The GM's ruling: do without the prerequisites, or the right to buy.", "no", gm_only=True
)


def is_waived(draft: Draft, arguments: Arguments) -> bool:
    if arguments[WAIVE] and not draft.actor.is_gm:
        raise Refusal(f"Only the GM can give {WAIVE.name}=.")
    return arguments[WAIVE]


def prerequisites_waived(draft: Draft, learner: Learner, arguments: Arguments) -> str:
    """What the learner lacks for a subject, in words. Unless the GM waives it, that is refused."""
    student = learner.student
    name = learner.subject.name
    waive = is_waived(draft, arguments)
    missing = draft.ruleset.system_of(student).missing_prerequisites(learner)
    if missing and not waive:
        raise Refusal(
            f"For {name}, {student.name} still needs {missing}. "
            f"Try plan for the way there, or the GM can waive the prerequisites ({WAIVE.name}=yes)."
        )
    return missing


def log_waiver(draft: Draft, learner: Learner, missing: str) -> None:
    if missing:
        waived = messages.WAIVED(missing=missing)
        draft.log("ruling", waived, character=learner.student.id, subject=learner.subject.name)
