"""Random keys from two GMs, a player and a watcher, while another process changes the campaign under them.

DRILLYARD_LONG=1 plays many more games, and longer ones.
"""

import asyncio
import os
import random
from contextlib import suppress

import pytest

from drillyard.app.board import Board
from drillyard.app.editor import Pasted
from drillyard.app.host import Host
from drillyard.app.layers.form import FormLayer
from drillyard.app.layers.prompt import Prompt
from drillyard.app.seat import Seat
from drillyard.app.stage import Stage
from drillyard.campaign.draft import Draft
from drillyard.campaign.language import quote
from drillyard.campaign.offers import keys_for
from drillyard.campaign.model.roles import LOCAL_GM, Actor
from drillyard.play import founding
from drillyard.session.open_campaign import OpenCampaign
from drillyard.session.verbs import VERBS
from drillyard.base.errors import Refusal
from drillyard.base.text import fold

GAMES, ROUNDS = (30, 1_500) if os.environ.get("DRILLYARD_LONG") == "1" else (4, 400)
# Random words must never be taken for a path or an address.
HARMLESS_VERBS = {
    verb: each
    for verb, each in VERBS.items()
    if each.access != "local"
    and verb not in ("serve", "invite", "import", "export", "run", "calendar")
    and not any(param.source == "file" for param in (*each.names, *each.keys))
}
ACTORS = (LOCAL_GM, Actor("Gil", "gm"), Actor("Ann", "player"), Actor("Wes", "watcher"))
SIZES = ((80, 24), (80, 24), (160, 48), (40, 12), (41, 30), (200, 13), (61, 17), (10, 3))
MOVES = ["up", "down", "left", "right", "tab", "shift+tab", "pageup", "pagedown", "home", "end"]
HOTKEYS = [hotkey.key for each in HARMLESS_VERBS.values() for hotkey in each.hotkeys]
BOARD_KEYS = [*HOTKEYS, *MOVES, *"123456123456::::/?Cvg* dnnP", "enter", "escape"]
LAYER_KEYS = [*MOVES, *["tab", "right", "enter"] * 5, "escape", "backspace", "delete", "ctrl+u", "ctrl+w"]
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
    def __init__(self, host, actor, dice):
        self.dice, self.size = dice, dice.choice(SIZES)
        self.stage = Stage(self.look, lambda: None)
        self.seat = Seat(host, self.stage, actor)
        self.stage.show(Board(self.seat))
        self.hands = asyncio.create_task(self.stage.take_keys())

    @property
    def layer(self):
        return self.stage.layers[-1] if self.stage.layers else None

    def look(self):
        self.seat.stopping |= bool(self.seat.progress)  # He has no patience for a long run.
        if lines := self.stage.draw(*self.size):
            assert len(lines) == self.size[1]
        if isinstance(self.layer, FormLayer):
            check_that_it_sends_what_it_shows(self.layer)

    def next_keys(self):
        dice, layer = self.dice, self.layer
        if not layer:
            return [dice.choice(BOARD_KEYS)]
        if isinstance(layer, Prompt) and not layer.editor.text:
            return [Pasted(f"{dice.choice(sorted(HARMLESS_VERBS))} "), "tab"]
        if dice.random() < 0.25:
            word = dice.choice(WORDS)
            return dice.choice([list(word), [word[0]], [Pasted(word)]])
        return [dice.choice(LAYER_KEYS)]

    async def play(self):
        if self.dice.random() < 0.03:
            self.size = self.dice.choice(SIZES)
        for key in self.next_keys():
            self.stage.press(key)
        await self.stage.keys.join()
        with suppress(StopIteration):
            work = self.seat.idle_work() or iter(())
            for _ in range(self.dice.randrange(20)):
                next(work)
        if self.stage.failure:
            raise self.stage.failure


def check_that_it_sends_what_it_shows(layer):
    form = layer.form
    for field in form.fields:
        if shown := form.text(field).strip():
            assert form.given.texts.get(field.key, field.default).strip() == shown, field.name
    if form.view and form.complete:  # What is left unsaid must be what the command then takes.
        taken = keys_for(form.campaign, form.command, form.given) or ()
        shown = {field.key: field.default for field in form.fields}
        assert all(shown.get(key.key, key.default) == key.default for key in taken)
    if layer.field:
        typed, whole = layer.editor.text, form.text(layer.field)
        assert fold(typed + whole[len(typed) :]) == fold(whole)


def meddle(game, dice):
    game.catch_up()
    characters = list(game.saved.state.characters.values())
    who = dice.choice(characters) if characters else None
    line = dice.choice(MEDDLING).format(
        who=quote(who.name) if who else "Nobody",
        skill=quote(dice.choice(list(who.skills))) if who and who.skills else "Knife",
        number=dice.randint(1, 9),
    )
    with suppress(Refusal):
        game.execute(line)


@pytest.mark.parametrize("seed", range(GAMES))
async def test_no_keys_and_no_change_from_outside_break_a_screen(tmp_path, seed):
    dice, path = random.Random(seed), tmp_path / "saves" / "demo"
    other = founding.demo(path, HARMLESS_VERBS)
    for name in ("Wren", "Osric", "Pell", "Teodor"):
        other.execute(f"set {name} player=Ann")
    host = Host(OpenCampaign.open(path, HARMLESS_VERBS))
    monkeys = [Monkey(host, actor, dice) for actor in ACTORS]
    try:
        for _ in range(ROUNDS):
            await asyncio.gather(*(monkey.play() for monkey in monkeys))
            if dice.random() < 0.1:
                meddle(other, dice)
                if dice.random() < 0.7:  # Otherwise the next command finds out.
                    host.game.catch_up()
        host.game.catch_up()
        await asyncio.sleep(0)
        for monkey in monkeys:
            assert monkey.stage.failure is None
            assert monkey.seat.view.book.state == OpenCampaign.open(path).book.state
    finally:
        for monkey in monkeys:
            monkey.hands.cancel()
        await host.close()
    assert not OpenCampaign.open(path).execute("verify").failed


@pytest.mark.parametrize("seed", range(GAMES // 2))
async def test_a_form_does_what_its_preview_showed(tmp_path, seed):
    host = Host(founding.demo(tmp_path / "saves" / "demo", HARMLESS_VERBS))
    monkey, compared = Monkey(host, LOCAL_GM, random.Random(seed)), 0
    try:
        for _ in range(4 * ROUNDS):
            layer, before = monkey.layer, host.game.saved
            trial = layer.form.trial if isinstance(layer, FormLayer) else None
            await monkey.play()
            if isinstance(trial, Draft) and (after := host.game.saved) is not before:
                assert after.state.characters == trial.state.characters
                assert after.state.trainings == trial.state.trainings
                compared += 1
    finally:
        monkey.hands.cancel()
        await host.close()
    assert compared
