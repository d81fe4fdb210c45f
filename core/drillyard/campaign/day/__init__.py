"""Planning a day, and playing it."""
