"""How a day would go and what it does to one training, worked out without changing anything."""
