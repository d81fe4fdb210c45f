"""Upgrading the documents of earlier formats, in memory, as they are read."""
