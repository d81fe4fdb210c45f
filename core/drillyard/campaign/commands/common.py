"""Arguments that many commands take, and doing one thing for a whole party."""

from collections.abc import Callable

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.draft import Draft
from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character, Training
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.registry import SYSTEMS
from drillyard.rules.values import NAME, TEXT, YES_NO, Choice, Verbatim, Words
from drillyard.rules.wording import fold

WHO = name_param("NAME", NAME, "A character.", "character")
PARTY = name_param("NAME", Words(10_000), "A character, several such as Ann,Bo, or all.", "party")
SKILL = name_param("SKILL", NAME, "A skill.", "skill")
OWN_SKILL = name_param("SKILL", NAME, "A skill on the sheet.", "own skill")
TRAINED_SKILL = name_param("SKILL", NAME, "The skill being trained.", "training")

SYSTEM = Param("system", Choice(*SYSTEMS), "The game system. The campaign's own if left out.")
ROLLS = Param(
    "rolls", Verbatim("totals, such as 9,8"), "Totals rolled at the table. The app rolls if left out."
)
WHY = Param("why", TEXT, "The reason, for the log.")
SECRET = Param("secret", YES_NO, "Hide it from players.", "no")


def learner_named(campaign: Campaign, given: Given) -> Learner:
    return campaign.learner(campaign.character(given[WHO]), given[SKILL])


def training_named(campaign: Campaign, given: Given) -> Training:
    return campaign.training(campaign.character(given[WHO]), given[SKILL])


def party(campaign: Campaign, given: Given) -> list[Character]:
    names = given[PARTY]
    if fold(names) == "all":
        members = [c for c in campaign.roster() if not c.npc and campaign.actor.owns(c)]
    elif one := campaign.look_up(names):
        members = [one]
    else:
        members = _listed(campaign, names)
    if not members:
        raise Refusal(f"{names} means nobody: add a character who is not marked npc=yes.")
    return list({member.id: member for member in members}.values())


def _listed(campaign: Campaign, names: str) -> list[Character]:
    """The characters of a list such as Ann,Bo. A name may hold commas, so the longest that fits wins."""
    by_name = {fold(each.name): each for each in campaign.roster()}
    most_parts = 1 + max((name.count(",") for name in by_name), default=0)
    parts = names.split(",")
    members = []
    while parts:
        lengths = range(min(most_parts, len(parts)), 1, -1)
        length = next((each for each in lengths if fold(",".join(parts[:each])) in by_name), 1)
        name = ",".join(parts[:length]).strip()
        del parts[:length]
        if name:
            members.append(by_name.get(fold(name)) or campaign.character(name))
    return members


def for_each(draft: Draft, given: Given, act: Callable[[Character], None]) -> None:
    """`act` must refuse before it changes anything, because `all` goes on without those it refuses."""
    members, skipped = party(draft, given), []
    for member in members:
        try:
            act(draft.state.characters[member.id])
        except Refusal as refusal:
            if fold(given[PARTY]) != "all":
                raise refusal.at(member.name) if members[1:] else refusal from None
            skipped.append(refusal.at(f"Skipped {member.name}"))
    if len(skipped) == len(members):
        kind = Misunderstood if all(isinstance(refusal, Misunderstood) for refusal in skipped) else Refusal
        raise kind(f"It can be done for nobody. {skipped[0]}", reveals=skipped[0].reveals)
    for each in skipped:
        draft.tell(str(each))  # Only a GM can say all, so nothing need be hidden.
