"""Every built-in game system, and the verbs that only some of them have."""

from drillyard.commands.declaration import declared_in
from drillyard.rules.ruleset import Ruleset
from drillyard.systems.fudge.system import Fudge
from drillyard.systems.gurps import commands as gurps_commands
from drillyard.systems.gurps.system import FourthEdition, ThirdEdition
from drillyard.systems.odnd.system import Odnd

BUILT_IN_RULES = Ruleset([ThirdEdition(), FourthEdition(), Fudge(), Odnd()])
DEFAULT_SYSTEM = ThirdEdition.name
SYSTEM_VERBS = declared_in(gurps_commands)
