"""The values that a campaign consists of."""
