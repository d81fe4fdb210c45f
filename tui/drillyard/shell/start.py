"""Where the `drillyard` process begins."""

import gc

OBJECTS_BETWEEN_COLLECTIONS = 20_000


def start() -> int:
    """Load the program with the collector off, since importing makes many objects and no garbage."""
    gc.disable()
    from drillyard.shell.main import main

    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS, 20, 20)
    gc.enable()
    return main()
