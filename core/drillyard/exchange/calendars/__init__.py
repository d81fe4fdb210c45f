"""The calendars of other programs."""
