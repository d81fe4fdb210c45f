"""The line of a step of undo, put into words."""

from collections.abc import Mapping

from drillyard.base.errors import Refusal
from drillyard.commands import days
from drillyard.commands.declaration import Command
from drillyard.commands.parser import parse
from drillyard.commands.words import split_line
from drillyard.session.labels import verb_title
from drillyard.views.undo_steps import StepRow

# By verb and the number of names that the line gives.
SENTENCES = {
    ("add", 1): "{0} joined",
    ("set", 1): "{0} was edited",
    ("remove", 1): "{0} left the roster",
    ("define", 1): "{0} was defined",
    ("skill", 2): "{0}'s {1} was entered",
    ("forget", 2): "{0}'s {1} was taken off the sheet",
    ("train", 2): "{0} started training in {1}",
    ("work", 2): "{0} started work on {1}",
    ("adjust", 2): "{0}'s {1} was adjusted",
    ("pause", 2): "{0} paused {1}",
    ("resume", 2): "{0} resumed {1}",
    ("stop", 2): "{0} stopped {1}",
    ("award", 1): "{0} got an award",
    ("pay", 3): "{0} paid {1} {2}",
    ("rolled", 2): "{0} rolled for {1}",
    ("rolled", 3): "{0} rolled for {1}: {2}",
    ("reroll", 2): "{0}'s roll for {1} was overruled",
    ("reroll", 3): "{0}'s roll for {1} was changed to {2}",
    ("use", 2): "{0} used {1}",
    ("buy", 2): "{0} bought {1}",
    ("note", 1): "Note: {0}",
    ("rule", 0): "A house rule was changed",
}


def step_sentence(step: StepRow, verbs: Mapping[str, Command]) -> str:
    """A line that can no longer be read is shown as it is."""
    try:
        command, arguments = parse(split_line(step.line), verbs)
    except Refusal:
        return step.line
    if command is days.advance:
        return "A day passed" if step.days == 1 else f"{step.days:,} days passed"
    names = [arguments.texts[name.key] for name in command.names if name in arguments]
    if sentence := SENTENCES.get((command.verb, len(names))):
        start = sentence.format(*names)
    else:
        start = ": ".join(filter(None, [verb_title(command), ", ".join(names)]))
    details = [f"{key.replace('_', ' ')} {text}" for key, text in arguments.without([]).texts.items()]
    return f"{start} ({', '.join(details)})" if details else start
