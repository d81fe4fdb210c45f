"""Changing the past: giving a command on an earlier day, and replaying what followed."""
