"""What OD&D's rules write in the log."""

from drillyard.base.messages import Template

TRAINED = Template("odnd.trained", "Now trained in {skill}.")
INTERRUPTED = Template("odnd.interrupted", "Interrupted: {days:count day} and {paid:money} are lost.")
STARTS_AFRESH = Template("odnd.afresh", "It starts afresh, with {paid:money} off the price.")
TAKES_LONGER = Template("odnd.longer", "It takes {days:count more day}, with no further roll.")
