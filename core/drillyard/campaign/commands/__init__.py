"""The commands that change a campaign, each as one step of undo."""
