"""Starting the app in this process's own terminal."""

import asyncio
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from drillyard.app.app import Drillyard
from drillyard.app.campaign_screen import CampaignScreen
from drillyard.app.context import ScreenContext
from drillyard.app.news_pane import Item, greeting, telling
from drillyard.app.picker import Picker
from drillyard.app.process import on_ending_signals, tune_interpreter
from drillyard.app.screen_stack import BaseScreen, ScreenStack
from drillyard.campaign.model.roles import LOCAL_GM, Actor
from drillyard.commands.declaration import Command
from drillyard.session.hub import CampaignHub
from drillyard.session.open_campaign import OpenCampaign
from drillyard.session.visits import Visit
from drillyard.views.campaign_view import CampaignView

TERMINAL_CHECK_SECONDS = 0.5
RECALLED_EVENTS = 200  # Searched, for the few that are told.
MOST_RECALLED = 3


class Guest(NamedTuple):
    """Someone through whose eyes the GM opens the app."""

    actor: Actor
    last_visit: Visit | None


def local_app(
    campaign: OpenCampaign | None,
    verbs: Mapping[str, Command],
    equip: Callable[[CampaignHub], object] = lambda hub: None,
    guest: Guest | None = None,
) -> Drillyard:
    """The GM's own app, on a campaign or on the picker. `equip` may give the hub verbs of its own."""

    def open_screen(stack: ScreenStack, campaign: OpenCampaign) -> CampaignScreen:
        equip(hub := CampaignHub(campaign))
        context = ScreenContext(hub, stack, guest.actor if guest else LOCAL_GM)
        if guest:
            context.news.add(greeting(context.session.view, guest.last_visit))
        else:
            context.news.add(welcome(context.session.view))
            context.news.fresh = False
        stack.endings.append(hub.close)
        return CampaignScreen(context)

    def first_screen(stack: ScreenStack) -> BaseScreen:
        return (
            open_screen(stack, campaign)
            if campaign
            else Picker(stack, verbs, lambda chosen: stack.show(open_screen(stack, chosen)))
        )

    return Drillyard(first_screen)


def welcome(view: CampaignView) -> Item:
    """Where the campaign was left: its latest notes, rolls and gains, newest first."""
    recent = view.log.rows(range(max(0, view.log.length - RECALLED_EVENTS), view.log.length))
    told = [event for event in recent if event.kind in ("note", "roll", "level")]
    return Item(
        "Lately" if told else f"Day {view.day}",
        telling(told[::-1][:MOST_RECALLED], dated=True),
    )


async def _leave(app: Drillyard, asked: asyncio.Event) -> None:
    """End on a signal, or when the terminal goes away without one."""
    while os.isatty(0) and not asked.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(asked.wait(), TERMINAL_CHECK_SECONDS)
    if os.isatty(0):
        app.stack.quit()
        return
    # Textual would spin on the dead input, and cannot restore a terminal that is gone. All is saved.
    await app.shut_down()
    os._exit(0)


def launch(
    campaign: OpenCampaign | None,
    verbs: Mapping[str, Command],
    equip: Callable[[CampaignHub], object],
    guest: Guest | None = None,
) -> int:
    async def play() -> int:
        app, asked = local_app(campaign, verbs, equip, guest), asyncio.Event()
        watch = asyncio.create_task(_leave(app, asked))
        tune_interpreter()
        on_ending_signals(asked.set)
        await app.run_async(mouse=False)  # The mouse stays the terminal's, for copying a digest.
        watch.cancel()
        if app.stack.failure:
            raise app.stack.failure
        return app.return_code or 0

    return asyncio.run(play())
