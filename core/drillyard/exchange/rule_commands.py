"""The verbs for authors of rule files. They work with a campaign or without one."""

from dataclasses import replace

from drillyard.base.parameters import Arguments, positional
from drillyard.base.value_types import NAME, Verbatim
from drillyard.commands.reply import Reply
from drillyard.commands.transaction import Transaction, transaction_command
from drillyard.exchange.commands import OVERWRITE

FILES = replace(positional("FILE", Verbatim("files"), "A rule file.", "file"), suffixes=(".toml",))
WHICH = positional(
    "NAME", NAME, "A shipped or imported rule file. Without it, they are listed.", required=False
)
TARGET = positional(
    "FILE", Verbatim("a file"), "The file to write. NAME.toml if left out.", "file", required=False
)


@transaction_command(
    "check-rules",
    "Check rule files as import would, and change nothing. It needs no campaign.",
    writes=False,
    names=(FILES,),
    rest="\n",
    access="local",
    previews=False,
    needs_campaign=False,
)
def check_rules(transaction: Transaction, arguments: Arguments) -> Reply:
    from drillyard.exchange.rule_authoring import check_files

    return Reply(check_files(transaction.saved, arguments[FILES].split("\n"), FILES.suffixes))


@transaction_command(
    "write-rules",
    "Write out a shipped or imported rule file, to start your own from. It needs no campaign.",
    writes=False,
    names=(WHICH, TARGET),
    keys=(OVERWRITE,),
    access="local",
    previews=False,
    needs_campaign=False,
)
def write_rules(transaction: Transaction, arguments: Arguments) -> Reply:
    from drillyard.exchange.rule_authoring import list_files, write_file

    ruleset = transaction.saved.ruleset
    if WHICH not in arguments:
        return Reply(list_files(ruleset))
    return write_file(ruleset, arguments[WHICH], arguments.get(TARGET), overwrite=arguments[OVERWRITE])
