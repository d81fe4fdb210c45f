"""What tells one campaign from every other, for what is kept outside its folder."""

from pathlib import Path
from typing import NamedTuple

from drillyard.session.open_campaign import OpenCampaign


class CampaignIdentity(NamedTuple):
    """A copy has another path, and a new campaign in the same folder has another token."""

    path: Path
    token: str


def identity_of(campaign: OpenCampaign) -> CampaignIdentity:
    return CampaignIdentity(campaign.folder.path, campaign.saved.identity)
