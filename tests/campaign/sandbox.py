"""A campaign in memory, for tests that issue thousands of commands."""

from contextlib import suppress
from copy import copy

from drillyard.campaign import accounts, journal
from drillyard.campaign.book import Book
from drillyard.campaign.language import parse, split_line
from drillyard.campaign.roles import LOCAL_GM
from drillyard.campaign.state import State
from drillyard.campaign.view import View
from drillyard.play.desk import Desk
from drillyard.play.verbs import VERBS
from drillyard.rules.errors import Refusal


class MemoryShelf(list):
    def seal(self, kind, records):
        self.append(records)
        return str(len(self) - 1)

    def fetch(self, kind, name):
        return self[int(name)]


class Sandbox:
    def __init__(self, script="", *, system="gurps3", seed="1"):
        self.book = Book.blank(State(system), "sandbox", seed, MemoryShelf())
        self.do(script)

    def fork(self, script=""):
        other = copy(self)
        other.do(script)
        return other

    def do(self, lines):
        reply = None
        for line in filter(str.strip, lines.splitlines()):
            desk = Desk(self.book, None, VERBS, LOCAL_GM)
            reply = desk.perform(parse(split_line(line), VERBS))
            self.book = desk.book
        return reply

    def attempt(self, line):
        """Whether the command was accepted."""
        with suppress(Refusal):
            self.do(line)
            return True
        return False

    def play(self, moves):
        for move in moves:
            self.attempt(move.line(self.campaign))
        return self

    @property
    def campaign(self):
        return self.book.campaign

    @property
    def state(self):
        return self.book.state

    @property
    def view(self):
        return View(self.book, LOCAL_GM)

    @property
    def log(self):
        return list(journal.events(self.view))

    @property
    def ledger(self):
        return list(accounts.entries(self.view))

    @property
    def everything(self):
        return self.state, self.log, self.ledger
