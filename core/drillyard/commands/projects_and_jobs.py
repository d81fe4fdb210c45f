"""Starting work that is not learning: projects, crafting, research and jobs."""

from collections.abc import Iterator
from typing import Any

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.value_types import NAME, Text
from drillyard.campaign.draft import Draft
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.queue import move_training, start_training
from drillyard.campaign.training_terms import METHOD, SHARED_KEYS, UNTIL, new_lesson
from drillyard.commands.declaration import Hotkey, changing_command
from drillyard.commands.party import party_named
from drillyard.commands.trainings import COST, FIRST, keys_to_start, options_of, tell_states
from drillyard.rules.characters import Subject

WORKERS = positional(
    "NAME", Text(10_000), "Who does it. Of several, such as Ann,Bo, the first leads, pays and rolls.", "party"
)
TITLE = positional("TITLE", NAME, "What is made or done, in your own words.")


def _work_keys(lookup: CampaignLookup, arguments: Arguments) -> Iterator[Parameter[Any]]:
    leader = party_named(lookup, arguments)[0]
    lookup = lookup.with_rules_for(leader.system, for_work=True)
    return keys_to_start(lookup, leader, Subject("", "work"), arguments)


@changing_command(
    "work",
    "Start a project, some crafting, research or a job, alone or shared, at the end of the queue.",
    names=(WORKERS, TITLE),
    keys=(METHOD, *(key for key in SHARED_KEYS if key is not UNTIL), COST, FIRST),
    system_keys=lambda system: options_of(system, of_work=True),
    dynamic_parameters=_work_keys,
    hotkeys=(Hotkey("W", "", "Work"),),
    access="proposal",
)
def work(draft: Draft, arguments: Arguments) -> None:
    leader, *helpers = party_named(draft, arguments)
    if not arguments[TITLE] or "=" in arguments[TITLE]:
        raise Refusal("A title cannot be empty, or have an = in it. Choose another.")
    draft.copy_in_rules(leader.system, for_work=True)
    learner = draft.learner_of_work(leader, arguments[TITLE])
    lesson = new_lesson(draft, learner, arguments.without([COST, FIRST]), helpers)
    training = start_training(draft, lesson, arguments.get(COST))
    if arguments[FIRST]:
        move_training(draft, training.id, 1)
    tell_states(draft, [training])
