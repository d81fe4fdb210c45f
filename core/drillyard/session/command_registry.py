"""Every command that an open campaign understands."""

from drillyard.commands import (
    amend,
    backups,
    buying,
    characters,
    days,
    forecasts,
    help,
    house_rules,
    in_play,
    player_messages,
    projects_and_jobs,
    proposals,
    purses,
    reminders,
    reports,
    rolls_and_notes,
    rulings,
    scripts,
    skills,
    timelines,
    trainings,
    undo,
)
from drillyard.commands.declaration import declared_in
from drillyard.exchange import commands as exchange
from drillyard.exchange import rule_commands, sheet_commands
from drillyard.systems.registry import SYSTEM_VERBS

# Help and the reference list them in this order.
VERBS = {
    **declared_in(days, trainings, projects_and_jobs, characters, skills, purses),
    **declared_in(rolls_and_notes, rulings, in_play, buying, timelines, reminders),
    **SYSTEM_VERBS,
    **declared_in(player_messages, amend, undo, reports, forecasts),
    **declared_in(exchange, sheet_commands, rule_commands),
    **declared_in(proposals, scripts, backups, help, house_rules),
}
