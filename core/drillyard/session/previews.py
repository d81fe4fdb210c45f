"""What a command would do, as rows, from trying it out on a draft."""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments
from drillyard.campaign.dice_source import WouldRoll
from drillyard.campaign.draft import Draft
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.schedule.step import chance_of_success
from drillyard.commands.parameters import PARTY, SKILL, system_named
from drillyard.commands.party import party_named
from drillyard.commands.run_on_draft import training_changed_by
from drillyard.forecast.rows import ForecastRow
from drillyard.rules.roll_wording import modifiers_in_words, spoken_need
from drillyard.session.computation import Computation
from drillyard.views.campaign_view import CampaignView
from drillyard.views.log import EventRow

MOST_EVENTS = 30


class ComingRoll(NamedTuple):
    """The dice at which a preview stops."""

    dice: str
    explanation: str
    chance: float | None  # None without a pass or fail.


class Preview(NamedTuple):
    """A refusal, a roll, or what would be logged and said. It is empty where nothing can be told."""

    refusal: str | None = None
    roll: ComingRoll | None = None
    events: Sequence[EventRow] = ()
    told: Sequence[str] = ()  # What the command would say outside the log.
    # Of the training that it would start or change.
    remarks: Sequence[str] = ()
    forecast: Computation[ForecastRow] | None = None


def preview_of_roll(lookup: CampaignLookup, dice: WouldRoll) -> Preview:
    roll = dice.roll
    if roll is None:
        return Preview()
    roller = lookup.state.characters.get(roll.roller)
    chance = chance_of_success(lookup.ruleset.system_of(roller), roll) if roller else None
    explained = ": ".join(filter(None, [modifiers_in_words(roll), spoken_need(roll)]))
    return Preview(roll=ComingRoll(str(roll.dice), explained, chance))


def preview_of_draft(draft: Draft, forecast: Computation[ForecastRow] | None) -> Preview:
    view = CampaignView(dataclasses.replace(draft.saved, lookup=draft), draft.actor)
    training_id = training_changed_by(draft)
    return Preview(
        events=list(filter(None, map(view.log.row, draft.events[:MOST_EVENTS]))),
        told=list(draft.told),
        remarks=view.queue.remarks(training_id) if training_id else (),
        forecast=forecast,
    )


def skill_in_brief(lookup: CampaignLookup, arguments: Arguments) -> str:
    """The definition of the skill that a line names, and its character's level. Empty if it is unknown."""
    with suppress(Refusal):
        if PARTY not in arguments:
            system = system_named(lookup, arguments)
            known = system.require_definition(lookup.known_settings, arguments[SKILL])
            return f"{known.name} is now {system.describe(known)}."
        learner = lookup.learner(party_named(lookup, arguments)[0], arguments[SKILL])
        system = lookup.ruleset.system_of(learner.student)
        level = lookup.ruleset.level(learner)
        is_defined = learner.subject.kind in ("skill", "trait")
        definition = system.describe(system.definition_of(learner)) if is_defined else ""
        facts = [definition, "no level" if level is None else f"level {level}"]
        return f"{learner.subject.name}: {'; '.join(filter(None, facts))}."
    return ""
