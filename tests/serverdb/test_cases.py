"""The outside cases that concern reading SQL, each with the result that MariaDB gives."""

import pytest

from tests.support.cli import wowprobe
from tests.support.shared import shared


@pytest.mark.parametrize(
    ("case", "build", "later", "code", "words"),
    [
        ("applied-update-hides-fault", 12340, "updates", 1, "unknown-map"),
        ("cleanup-by-other-table", 5875, "change.sql", 0, "1 explore quest"),
        ("empty-pending-folder", 12340, "pending", 0, "0 errors"),
        ("guard-by-information-schema", 12340, "change.sql", 1, "unknown-map"),
        ("last-select-no-semicolon", 5875, "change.sql", 0, "0 errors"),
        ("other-cores-table", 5875, "change.sql", 2, "another core's table"),
        ("subfolder-unread", 5875, "updates", 1, "unknown-map"),
    ],
)
def test_a_case_gives_its_right_result(case, build, later, code, words):
    folder, data = shared(f"cases/{case}"), shared(f"data/dbc/{build}")
    tables = ["--tables", folder / "world.sql", "--tables", folder / later]
    result = wowprobe("lint", "--build", build, "--data", data, *tables)
    assert result.code == code
    assert words in result.out + result.err
