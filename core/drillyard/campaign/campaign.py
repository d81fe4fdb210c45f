"""Finding things in a state, by the names that one actor may know."""

from drillyard.campaign.roles import LOCAL_GM, Actor
from drillyard.campaign.schedule import Schedule, lesson_for, plan_day
from drillyard.campaign.state import State, by_place
from drillyard.rules.errors import Refusal, suggestion
from drillyard.rules.learner import Learner
from drillyard.rules.method import Lesson
from drillyard.rules.model import Character, Skill, Training, training_id
from drillyard.rules.registry import SYSTEMS
from drillyard.rules.rolls import DueRoll
from drillyard.rules.wording import fold, listing
from drillyard.rules.world import World


class Campaign:
    def __init__(self, state: State, actor: Actor = LOCAL_GM, like: "Campaign | None" = None) -> None:
        """`like` is a campaign in the same state, whose workings can be shared."""
        self.state = state
        self.actor = actor
        self.world: World = like.world if like else World(state.house_rules, state.definitions)
        self._planned: list[Schedule] = like._planned if like else []

    def seen_by(self, actor: Actor) -> "Campaign":
        return Campaign(self.state, actor, self)

    @property
    def known_world(self) -> World:
        """Where names of skills are looked up for this actor."""
        return self.world if self.actor.is_gm else self.world.without_hidden

    @property
    def schedule(self) -> Schedule:
        """How the next day would go."""
        if not self._planned:
            self._planned.append(plan_day(self.world, self.state, self.state.trainings.values()))
        return self._planned[0]

    def sees(self, character_id: str | None) -> bool:
        return character_id is None or self.actor.sees(self.state.characters.get(character_id))

    def roster(self) -> list[Character]:
        return sorted(filter(self.actor.sees, self.state.characters.values()), key=by_place)

    def queue(self) -> list[Training]:
        trainings = sorted(self.state.trainings.values(), key=by_place)
        return trainings if self.actor.is_gm else [t for t in trainings if self.sees(t.student)]

    def waiting_rolls(self) -> list[DueRoll]:
        return [roll for roll in self.state.waiting if self.sees(roll.roller)]

    def name_of(self, character_id: str) -> str:
        character = self.state.characters.get(character_id)
        return character.name if character else self.state.departed.get(character_id, character_id)

    def look_up(self, name: str) -> Character | None:
        key = fold(name)
        found = self.state.characters.get(key)
        if not found or fold(found.name) != key:
            found = next((c for c in self.state.characters.values() if fold(c.name) == key), None)
        return found if found and self.actor.sees(found) else None

    def character(self, name: str) -> Character:
        if found := self.look_up(name):
            return found
        raise Refusal(f"Nobody is called {name}.{suggestion(name, (c.name for c in self.roster()))}")

    def learner(self, character: Character, skill_name: str) -> Learner:
        """A character in a skill, whether or not it is on his sheet yet."""
        system = SYSTEMS[character.system]
        if skill := character.skills.get(fold(skill_name)):
            return Learner(self.world, system, character, skill)
        if not system.definition(self.known_world, skill_name):
            own = suggestion(skill_name, (skill.name for skill in character.skills.values()))
            if own:
                raise Refusal(
                    f"{character.name} has no skill called {skill_name}.{own} To make it up, give its "
                    "attribute."
                )
        name = system.require_definition(self.known_world, skill_name).name
        learner = Learner(self.world, system, character, Skill(name))
        system.take_up(learner)
        return learner

    def training_in(self, character: Character, skill_name: str) -> Training | None:
        return self.state.trainings.get(training_id(character.id, fold(skill_name)))

    def trainings_of(self, character: Character) -> list[Training]:
        return sorted(
            filter(None, (self.training_in(character, key) for key in character.skills)), key=by_place
        )

    def training(self, character: Character, skill_name: str) -> Training:
        if training := self.training_in(character, skill_name):
            return training
        names = [character.skills[training.skill].name for training in self.trainings_of(character)]
        others = f"Under way: {listing(names)}." if names else "Start one with train."
        raise Refusal(
            f"{character.name} has no training in {skill_name}.{suggestion(skill_name, names, others)}"
        )

    def lesson(self, training: Training) -> Lesson:
        return lesson_for(self.world, self.state, training)

    def date(self, day: int) -> str:
        """The day's date, if the campaign has a calendar."""
        return self.state.calendar.date(day) if self.state.calendar else ""

    def when(self, day: int) -> str:
        return f"day {day} ({self.date(day)})" if self.state.calendar else f"day {day}"
