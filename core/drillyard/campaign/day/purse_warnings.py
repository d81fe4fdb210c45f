"""Warning in the log, once, of each purse that will soon run dry."""

from collections.abc import Callable

from drillyard.base.frozen import replace
from drillyard.campaign.draft import Draft
from drillyard.campaign.schedule.low_purses import PurseOutlook
from drillyard.campaign.schedule.slots import Schedule
from drillyard.rules.trainings import FUND


def warn_of_low_purses(draft: Draft, tomorrow: Schedule, days_owed: Callable[[str], int]) -> None:
    """A purse is warned of again only after it has been out of danger."""
    state = draft.state
    warned_on = {}
    for purse in PurseOutlook(draft.ruleset, state, tomorrow, days_owed).low_purses():
        warned_on[purse.owner] = state.low_purses.get(purse.owner, state.day)
        if purse.owner not in state.low_purses and purse.is_news:
            draft.log("purse", purse.warning, character=None if purse.owner == FUND else purse.owner)
    if warned_on != state.low_purses:
        draft.keep_schedule_for(replace(state, low_purses=warned_on))
