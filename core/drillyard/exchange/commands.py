"""The verbs that read and write other programs' files."""
