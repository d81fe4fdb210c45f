"""A campaign as it stands for one actor. It holds everything, so it is never handed to an interface."""

from drillyard.campaign.model.roles import Actor
from drillyard.campaign.saved_campaign import SavedCampaign
from drillyard.forecast.forecaster import Forecaster
from drillyard.views.campaign_view import CampaignView


class Viewpoint:
    """A user's session moves it on at each change. Their forms and computations follow it by themselves."""

    def __init__(self, saved: SavedCampaign, actor: Actor, forecaster: Forecaster | None = None) -> None:
        self.actor = actor
        self.forecaster = forecaster or Forecaster()
        self.visible_changes = 0
        self.move_to(saved)

    def move_to(self, saved: SavedCampaign) -> None:
        self.saved = saved
        self.lookup = saved.lookup.seen_by(self.actor)
        self.view = CampaignView(saved, self.actor)
