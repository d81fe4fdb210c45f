"""A campaign: its state, its days, its history, and the commands that change them."""
