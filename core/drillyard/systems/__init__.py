"""The built-in games, each with its own state, methods, messages and verbs."""
