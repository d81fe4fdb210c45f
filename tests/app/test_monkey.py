"""Random keys from two GMs, a player and a watcher, while another process changes the campaign under them.

DRILLYARD_LONG=1 plays many more campaigns, and longer ones.
"""

import asyncio
import os
import random
from contextlib import suppress

import pytest

from drillyard.app.campaign_screen import CampaignScreen
from drillyard.app.context import ScreenContext
from drillyard.app.dialogs.form import FormDialog
from drillyard.app.dialogs.prompt import Prompt
from drillyard.app.editor import Pasted
from drillyard.app.screen_stack import ScreenStack
from drillyard.base.errors import Refusal
from drillyard.base.text import fold
from drillyard.campaign.draft import Draft
from drillyard.campaign.model.roles import LOCAL_GM, Actor
from drillyard.commands.declaration import quote
from drillyard.session import create
from drillyard.session.choices import keys_for
from drillyard.session.hub import CampaignHub
from drillyard.session.open_campaign import OpenCampaign
from drillyard.session.verbs import VERBS

CAMPAIGNS, ROUNDS = (30, 1_500) if os.environ.get("DRILLYARD_LONG") == "1" else (4, 400)
# Random words must never be taken for a path or an address.
HARMLESS_VERBS = {
    verb: each
    for verb, each in VERBS.items()
    if each.access != "local"
    and verb not in ("serve", "invite", "import", "export", "run", "calendar")
    and not any(parameter.source == "file" for parameter in (*each.names, *each.keys))
}
ACTORS = (LOCAL_GM, Actor("Gil", "gm"), Actor("Ann", "player"), Actor("Wes", "watcher"))
SIZES = ((80, 24), (80, 24), (160, 48), (40, 12), (41, 30), (200, 13), (61, 17), (10, 3))
MOVES = ["up", "down", "left", "right", "tab", "shift+tab", "pageup", "pagedown", "home", "end"]
HOTKEYS = [hotkey.key for each in HARMLESS_VERBS.values() for hotkey in each.hotkeys]
SCREEN_KEYS = [*HOTKEYS, *MOVES, *"123456123456::::/?Cvg* dnnP", "enter", "escape"]
DIALOG_KEYS = [*MOVES, *["tab", "right", "enter"] * 5, "escape", "backspace", "delete", "ctrl+u", "ctrl+w"]
WORDS = [
    "Wren",
    "Osric",
    "all",
    "Shield",
    "Lore",
    "Good",
    "0",
    "3",
    "12",
    "-1",
    "1.5",
    "2w",
    '"',
    "=",
    "剣",
    " ",
]
MEDDLING = (
    "remove {who}",
    "set {who} name=Other{number}",
    "set {who} player=Ann dice=player",
    "set {who} player=Ann",
    "set {who} dice=table money={number}",
    "set {who} status=adventure",
    "add New{number} player=Ann",
    "train {who} Knife",
    "stop {who} {skill}",
    "forget {who} {skill}",
    "rolled {who} {skill} 10",
    "advance {number}",
    "undo",
    "undo {number}",
    "redo",
    "restore",
    "approve",
    "decline",
)


class Monkey:
    def __init__(self, hub, actor, dice):
        self.dice, self.size = dice, dice.choice(SIZES)
        self.stack = ScreenStack(self.look, lambda: None)
        self.context = ScreenContext(hub, self.stack, actor)
        self.stack.show(CampaignScreen(self.context))
        self.hands = asyncio.create_task(self.stack.take_keys())

    @property
    def dialog(self):
        return self.stack.dialogs[-1] if self.stack.dialogs else None

    def look(self):
        if self.context.session.progress:  # It has no patience for a long run.
            self.context.session.stop()
        if lines := self.stack.draw(*self.size):
            assert len(lines) == self.size[1]
        if isinstance(self.dialog, FormDialog):
            check_that_it_sends_what_it_shows(self.dialog)

    def next_keys(self):
        dice, dialog = self.dice, self.dialog
        if not dialog:
            return [dice.choice(SCREEN_KEYS)]
        if isinstance(dialog, Prompt) and not dialog.editor.text:
            return [Pasted(f"{dice.choice(sorted(HARMLESS_VERBS))} "), "tab"]
        if dice.random() < 0.25:
            word = dice.choice(WORDS)
            return dice.choice([list(word), [word[0]], [Pasted(word)]])
        return [dice.choice(DIALOG_KEYS)]

    async def play(self):
        if self.dice.random() < 0.03:
            self.size = self.dice.choice(SIZES)
        for key in self.next_keys():
            self.stack.press(key)
        await self.stack.keys.join()
        for _ in range(self.dice.randrange(20)):
            self.context.session.idle_work.do_slice()
        if self.stack.failure:
            raise self.stack.failure


def check_that_it_sends_what_it_shows(dialog):
    form = dialog.form
    for field in form.fields:
        if shown := form.text(field).strip():
            assert form.arguments.texts.get(field.key, field.default).strip() == shown, field.name
    if form._has_all_names:  # What is left unsaid must be what the command then takes.
        taken = keys_for(form._trials.lookup, form.command, form.arguments) or ()
        shown = {field.key: field.default for field in form.fields}
        assert all(shown.get(key.key, key.default) == key.default for key in taken)
    if dialog.field:
        typed, whole = dialog.editor.text, form.text(dialog.field)
        assert fold(typed + whole[len(typed) :]) == fold(whole)


def meddle(campaign, dice):
    campaign.catch_up()
    characters = list(campaign.saved.state.characters.values())
    who = dice.choice(characters) if characters else None
    line = dice.choice(MEDDLING).format(
        who=quote(who.name) if who else "Nobody",
        skill=quote(dice.choice(list(who.subjects))) if who and who.subjects else "Knife",
        number=dice.randint(1, 9),
    )
    with suppress(Refusal):
        campaign.execute(line)


@pytest.mark.parametrize("seed", range(CAMPAIGNS))
async def test_no_keys_and_no_change_from_outside_break_a_screen(tmp_path, seed):
    dice, path = random.Random(seed), tmp_path / "saves" / "demo"
    other = create.open_demo(path, HARMLESS_VERBS)
    for name in ("Wren", "Osric", "Pell", "Teodor"):
        other.execute(f"set {name} player=Ann")
    campaign = OpenCampaign.open(path, HARMLESS_VERBS)
    hub = CampaignHub(campaign)
    monkeys = [Monkey(hub, actor, dice) for actor in ACTORS]
    try:
        for _ in range(ROUNDS):
            await asyncio.gather(*(monkey.play() for monkey in monkeys))
            if dice.random() < 0.1:
                meddle(other, dice)
                if dice.random() < 0.7:  # Otherwise the next command finds out.
                    campaign.catch_up()
        campaign.catch_up()
        await asyncio.sleep(0)
        for monkey in monkeys:
            assert monkey.stack.failure is None
            assert monkey.context.session._viewpoint.saved.state == OpenCampaign.open(path).saved.state
    finally:
        for monkey in monkeys:
            monkey.hands.cancel()
        await hub.close()
    assert not OpenCampaign.open(path).execute("verify").failed


@pytest.mark.parametrize("seed", range(CAMPAIGNS // 2))
async def test_a_form_does_what_its_preview_showed(tmp_path, seed):
    campaign = create.open_demo(tmp_path / "saves" / "demo", HARMLESS_VERBS)
    hub = CampaignHub(campaign)
    monkey, compared = Monkey(hub, LOCAL_GM, random.Random(seed)), 0
    try:
        for _ in range(4 * ROUNDS):
            dialog, before = monkey.dialog, campaign.saved
            trial = dialog.form._trial if isinstance(dialog, FormDialog) else None
            await monkey.play()
            if isinstance(trial, Draft) and (after := campaign.saved) is not before:
                assert after.state.characters == trial.state.characters
                assert after.state.trainings == trial.state.trainings
                compared += 1
    finally:
        monkey.hands.cancel()
        await hub.close()
    assert compared
