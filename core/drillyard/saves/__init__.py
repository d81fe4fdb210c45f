"""A campaign on disk: a folder of TinyDB files."""
