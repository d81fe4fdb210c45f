"""The games' rules, as functions that neither roll nor save."""
