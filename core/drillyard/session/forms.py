"""A command being filled in field by field: which fields it has, and what the rules say to each choice."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from drillyard.campaign.language import Command, Line
from drillyard.campaign.offers import keys_for, offers

from drillyard.base.errors import Misunderstood, Refusal
from drillyard.base.parameters import Arguments, Parameter
from drillyard.base.text import fold
from drillyard.campaign.day.dice_source import WouldRoll
from drillyard.campaign.draft import Draft
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.state import State
from drillyard.commands.parameters import PARTY, ROLLS, SKILL, SYSTEM, party
from drillyard.commands.permissions import GM_KEYS
from drillyard.commands.transaction import try_out
from drillyard.systems.registry import SYSTEMS
from drillyard.views.campaign_view import CampaignView

MOST_JUDGED = 20  # Choices that are tried out, for one field.

Trial = Draft | WouldRoll | Refusal | None


class Verdict(NamedTuple):
    choice: str
    refusal: str | None = None
    needs: Mapping[str, str] = {}  # What other fields must become for it to be allowed.


class Form:
    def __init__(self, command: Command, texts: Mapping[str, str], view: CampaignView | None) -> None:
        """`view` is None for a form that no campaign stands behind."""
        self.command = command
        self.texts = dict(texts)
        self.view = view
        self.offered: list[Parameter[Any]] = []
        self.fields: list[Parameter[Any]] = []
        # Each field's value before the campaign changed under the form, by the form's names and its key.
        self._earlier: dict[tuple[tuple[str, ...], str], str] = {}
        self._verdicts: dict[tuple[Any, ...], Verdict] = {}
        self.refresh(view)

    @property
    def campaign(self) -> CampaignLookup:
        return self.view.campaign if self.view else CampaignLookup(State("gurps3"))

    def refresh(self, view: CampaignView | None) -> None:
        """Work out the fields and the preview again, after a change to the form or the campaign."""
        if view is not self.view:
            self.view, self._verdicts = view, {}
            for field in self.fields:
                self._earlier.setdefault((self._names, field.key), field.default)
        self.fields, self.given = self._shape(self.texts)
        self.trial = self._try(self.given) if self.complete else None
        if isinstance(self.trial, Draft) and self.trial.reply.offers and not self.offered:
            self.offered = self.trial.reply.offers
            self.fields, self.given = self._shape(self.texts)

    @property
    def _names(self) -> tuple[str, ...]:
        return tuple(fold(self.texts.get(param.key, "")) for param in self.command.names)

    def _shape(self, texts: Mapping[str, str]) -> tuple[list[Parameter[Any]], Arguments]:
        names = self.command.names
        keys = keys_for(
            self.campaign, self.command, Arguments({k: text for k, text in texts.items() if text.strip()})
        )
        if keys is None:  # A key that others depend on is half typed.
            keys = keys_for(
                self.campaign, self.command, Arguments({p.key: texts[p.key] for p in names if p.key in texts})
            )
        if self.view and not self.view.actor.is_gm:
            keys = [key for key in keys or () if key.name not in (each.name for each in GM_KEYS)]
        if any(name.name == "TOTAL" for name in names):  # One place for the dice is enough.
            keys = [key for key in keys or () if key is not ROLLS]
        fields = [*names, *(keys or ())]
        after_teacher = next(
            (i + 1 for i, field in enumerate(fields) if field.source == "teacher"), len(fields)
        )
        fields[after_teacher:after_teacher] = self.offered
        said = {field.key: texts[field.key].strip() for field in fields if self._is_said(field, texts)}
        return fields, Arguments(said)

    def _is_said(self, field: Parameter[Any], texts: Mapping[str, str]) -> bool:
        """Only what the user changed is sent, so that a form never overwrites what he left alone."""
        if field.key not in texts:
            return False
        if text := texts[field.key].strip():
            return field.positional or text != field.default
        return bool(field.default) and _accepts_nothing(field)

    def _try(self, given: Arguments) -> Trial:
        try:
            if self.view and self.command.previews and self.command.works_on == "draft":
                return try_out(self.view.book, self.view.actor, Line(self.command, given))
            given.values(self.fields)
        except Refusal as refusal:
            return refusal
        return None

    @property
    def line(self) -> Line:
        return Line(self.command, self.given)

    def missing(self) -> Iterator[Parameter[Any]]:
        return (field for field in self.fields if field.required and not self.text(field).strip())

    @property
    def complete(self) -> bool:
        return not any(field.positional for field in self.missing())

    def text(self, field: Parameter[Any]) -> str:
        return self.texts.get(field.key, field.default)

    def enter(self, field: Parameter[Any], text: str, also: Mapping[str, str] = {}) -> None:
        self.texts |= {**also, field.key: text}
        self.refresh(self.view)

    def choices(self, field: Parameter[Any], typed: str) -> list[str]:
        """Those that start with what is typed, then those that contain it."""
        if self.view and not self.view.actor.is_gm and field.name == "TOTAL":
            return []  # Only the GM can leave a roll for later.
        wanted = fold(typed)
        found = offers(self.campaign, field, Arguments({**self.given.texts, field.key: typed}))
        return sorted(
            (c for c in found if wanted in fold(c)),
            key=lambda c: (fold(c) != wanted, not fold(c).startswith(wanted)),
        )

    def judge(self, field: Parameter[Any], choice: str) -> Verdict:
        """Whether the rules allow a choice, with another teacher if need be."""
        if field.positional or not self.complete or not (field.source == "teacher" or field.kind.closed):
            return Verdict(choice)
        texts = self.texts | {field.key: choice}
        key = (field.key, *sorted(texts.items()))
        if key not in self._verdicts:
            self._verdicts[key] = self._judge(field, choice, texts)
        return self._verdicts[key]

    def _judge(self, field: Parameter[Any], choice: str, texts: dict[str, str]) -> Verdict:
        fields, given = self._shape(texts)
        trial = self._try(given)
        unfinished = any(each.required and each not in given and not each.default for each in fields)
        unchanged = isinstance(trial, Misunderstood) and not given.without([]).texts
        if not isinstance(trial, Refusal) or unfinished or unchanged:
            return Verdict(choice)
        for other in fields:
            if other.source == "teacher" and other.key != field.key:
                for teacher in offers(self.campaign, other, given)[:MOST_JUDGED]:
                    if not isinstance(self._try(self._shape(texts | {other.key: teacher})[1]), Refusal):
                        return Verdict(choice, needs={other.key: teacher})
        # A refusal that every choice shares is another field's fault.
        others = (self._try(self._shape(texts | {field.key: other})[1]) for other in field.kind.choices)
        shared = field.kind.closed and all(str(other) == str(trial) for other in others)
        return Verdict(choice, None if shared else str(trial))

    def skill_in_brief(self) -> str:
        """The definition of the skill that the form names, and the level that stands in it."""
        if not any(name.source == "skill" for name in self.command.names):
            return ""
        with suppress(Refusal):
            if PARTY not in self.given:
                system = SYSTEMS[self.given.get(SYSTEM) or self.campaign.state.system]
                known = system.require_definition(self.campaign.known_world, self.given[SKILL])
                return f"{known.name} is now {system.describe(known)}."
            learner = self.campaign.learner(party(self.campaign, self.given)[0], self.given[SKILL])
            level = "no level" if learner.level is None else f"level {learner.level}"
            definition = learner.system.describe(learner.definition)
            facts = f"{definition}; {level}" if definition else level
            return f"{learner.skill.name}: {facts}."
        return ""

    def overtaken(self) -> str | None:
        """A warning, given once, if someone else has changed a value that this form would now replace."""
        for field in self.fields:
            before = self._earlier.get((self._names, field.key), field.default)
            if field in self.given and before != field.default:
                del self._earlier[self._names, field.key]
                change = f"{field.name} from {before} to {field.default}"
                return f"Someone changed {change} meanwhile. Enter again replaces it."
        return None


def _accepts_nothing(field: Parameter[Any]) -> bool:
    """Whether an emptied field means "none", rather than "as it was"."""
    try:
        return not field.source and not field.read("")
    except Refusal:
        return False
