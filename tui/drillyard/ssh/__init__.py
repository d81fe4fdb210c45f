"""Remote play: an SSH server that gives each connection its own app on one campaign."""
