"""Sandboxes that behave as each core."""

import pytest

CORES = [
    ("vmangos", 5875),
    ("cmangos", 8606),
    ("azerothcore", 12340),
    ("trinitycore", 12340),
    ("mangos", 5875),
]


def on_cores(*names):
    """Parametrize the `realm` fixture: for these cores, or for all."""
    chosen = [pair for pair in CORES if pair[0] in names or not names]
    return pytest.mark.parametrize(("core", "build"), chosen, ids=[name for name, _ in chosen])


ALL_CORES = on_cores()
