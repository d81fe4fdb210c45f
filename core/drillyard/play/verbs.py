"""Every command that an open campaign understands."""

from drillyard.campaign import reports
from drillyard.campaign.commands import (
    characters,
    days,
    gurps,
    purses,
    rulings,
    secrets,
    skills,
    table,
    trainings,
)
from drillyard.campaign.language import declared_in
from drillyard.exchange import commands as exchange
from drillyard.forecast import commands as forecast
from drillyard.play import guide, proposals, repair, scripts, steps

VERBS = declared_in(
    days,
    trainings,
    characters,
    skills,
    purses,
    table,
    rulings,
    secrets,
    gurps,
    steps,
    reports,
    forecast,
    exchange,
    proposals,
    scripts,
    repair,
    guide,
)
