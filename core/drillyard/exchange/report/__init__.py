"""The report that a GM gives the group."""
