"""What every game system has in common: dice, sheets, effects, the contracts and the ruleset."""
