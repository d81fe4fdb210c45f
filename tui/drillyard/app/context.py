"""What all the parts of one user's screen share: their session, their dialogs and their news."""

from collections.abc import Callable

from drillyard.app.news_pane import Item, News
from drillyard.app.screen_stack import ScreenStack
from drillyard.app.styled_text import BAD
from drillyard.campaign.model.roles import Actor
from drillyard.session.changes import SeenChange
from drillyard.session.hub import CampaignHub
from drillyard.session.listener import SessionListener

# An Escape that was typed ahead is meant for what comes after the job, unless the job takes this long.
TYPED_AHEAD_SECONDS = 0.4


class ScreenContext(SessionListener):
    """It joins the hub, and passes on to the screen all that the session tells it."""

    def __init__(self, hub: CampaignHub, stack: ScreenStack, actor: Actor) -> None:
        self.stack = stack
        self.news = News()
        self.on_change: Callable[[SeenChange], None] = lambda change: None
        self.session = hub.join(actor, self)

    def show_change(self, change: SeenChange) -> None:
        self.news.tell_of(self.session.view, change)
        self.on_change(change)
        for dialog in self.stack.dialogs:
            dialog.refresh(change)

    def redraw(self) -> None:
        self.stack.redraw()

    def show_progress(self, seconds_waited: float) -> None:
        may_stop = seconds_waited > TYPED_AHEAD_SECONDS and not self.session.is_stopping
        if may_stop and self.stack.take_waiting_stop_key():
            self.session.stop()
        self.stack.paint()

    def show_fault(self, fault: str) -> None:
        self.news.add(Item("Fault", [(fault, BAD)]))
        self.stack.redraw()

    def fail(self, failure: Exception) -> None:
        self.stack.fail(failure)
