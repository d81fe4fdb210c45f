"""A campaign: its state, the passing of its days, and its history."""
