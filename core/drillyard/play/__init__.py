"""An open campaign: the one way through for every command, from whichever interface."""
