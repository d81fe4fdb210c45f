"""Passing days on a draft: paying, rolling, and logging what comes of it."""
