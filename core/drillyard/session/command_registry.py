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

VERBS = {
    **declared_in(
        days, trainings, projects_and_jobs, characters, skills, purses, rolls_and_notes, rulings, in_play
    ),
    **declared_in(buying),
    **declared_in(timelines, reminders),
    **SYSTEM_VERBS,
    **declared_in(player_messages),
    **declared_in(amend),
    **declared_in(
        undo,
        reports,
        forecasts,
        exchange,
        sheet_commands,
        rule_commands,
        proposals,
        scripts,
        backups,
        help,
        house_rules,
    ),
}
