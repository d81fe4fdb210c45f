"""GURPS, third and fourth edition."""
