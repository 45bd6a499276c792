"""Outside test files, which live beside the checkout and never in it."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"


def shared(relative):
    """The path of an outside file. Skips the test where it is absent."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs the outside file ../shared/{relative}", allow_module_level=True)
    return path
