"""OD&D, after Liber Zero."""
