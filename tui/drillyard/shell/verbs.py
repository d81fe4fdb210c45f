"""The core's verbs, with those that only this program adds."""

from drillyard.commands.declaration import declared_in
from drillyard.session.command_registry import VERBS
from drillyard.session.create import DEMO, NEW
from drillyard.ssh import commands as ssh_commands

ALL_VERBS = VERBS | declared_in(ssh_commands)  # Those of an open campaign.
SHELL_VERBS = {DEMO.verb: DEMO, NEW.verb: NEW, **ALL_VERBS}
