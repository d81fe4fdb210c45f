"""`drillyard --help`, and `drillyard help VERB`."""

from collections.abc import Sequence

from drillyard.base.errors import Misunderstood, Refusal
from drillyard.commands.parser import parse
from drillyard.commands.words import split_arguments
from drillyard.saves.locations import locate_existing
from drillyard.session.help_text import help_on_all_verbs, help_on_verb
from drillyard.session.open_campaign import OpenCampaign
from drillyard.shell.verbs import SHELL_VERBS

INTRODUCTION = (
    "drillyard [-c CAMPAIGN] [--as PLAYER] [VERB NAME… key=value…] [--json]",
    "",
    "Training and downtime for tabletop RPGs. With no verb, the app opens.",
    "CAMPAIGN is a path, or a name in the saves folder. drillyard help VERB explains one verb.",
    "--as shows a report, or the app, exactly as that player gets it.",
    "",
)


def usage(topics: Sequence[str], campaign_name: str | None) -> list[str]:
    """Help on the verb in `topics`, or else on all. A campaign narrows it to the systems in play."""
    if len(topics) > 1:
        raise Misunderstood(f'help explains one verb at a time, and did not expect "{topics[1]}".')
    campaign = _campaign_if_any(campaign_name)
    if any(topics):
        command = parse(split_arguments(topics), SHELL_VERBS).command
        return help_on_verb(command, campaign)
    return [*INTRODUCTION, *help_on_all_verbs(SHELL_VERBS, campaign)]


def _campaign_if_any(name: str | None) -> OpenCampaign | None:
    """Help is also given on a campaign that is yet to be made."""
    if name is None:
        return None
    try:
        return OpenCampaign.open(locate_existing(name))
    except (Refusal, OSError):
        return None
