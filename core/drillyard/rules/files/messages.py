"""What the rules of a file write in the log."""

from drillyard.base.messages import NOTHING, Template

SAYS = Template("file.says", "{text}", veiled=NOTHING)
NEED_FAILS = Template("file.need", "{text}")
NEEDS_A_TEACHER = Template("file.teacher", "{method} needs a teacher: {whom}.")
FORMULA_FAILS = Template("file.fails", "A rule cannot be worked out. {cause}")
STEPS_UNDONE = Template(
    "file.undone",
    "A rule failed, so its steps were undone. {cause} Mend that, or use adjust to try afresh.",
)
RISES = Template("file.rises", "{name:capital} rises to {level}.")
FALLS = Template("file.falls", "{name:capital} falls to {level}.")
XP_IS_NOW = Template("file.xp", "{name:capital} has {xp} of the {price} xp for its next level.")
NUMBERS_CHANGE = Template("file.numbers", "{changes:capital}.")
BUYS = Template("file.buys", "Buys {name} at {level} for {price:count point}.")
EARNS = Template("file.earns", "Gets {amount:money}.")
PAYS = Template("file.pays", "Pays {amount:money}.")
FUND_IS_CHARGED = Template("file.fund-charged", "The party fund is charged {amount:money}.")
FUND_IS_REFUNDED = Template("file.fund-refunded", "The party fund gets {amount:money} back.")
NO_EFFECT = Template("file.unstressed", "Without stress it teaches nothing.")
