"""The rules of the layout that import-linter cannot see."""

import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "wowprobe"
WORLD = PACKAGE / "client/world"
FOLDERS = ("movement", "objects", "character", "social", "npcs")
"""Each may use only those before it."""


def having(pattern, folder=PACKAGE):
    files = (path for path in folder.rglob("*.py") if re.search(pattern, path.read_text()))
    return sorted(path.relative_to(folder).as_posix() for path in files)


def test_the_engine_knows_nothing_of_portals():
    assert having(r"(?i)trigger|\braid|portal", PACKAGE / "sweeping") == []


def test_only_the_client_reaches_into_a_bot():
    outside = [f for f in having(r"(?<!self)\._(world|session)\b") if not f.startswith("client/")]
    assert outside == []


def test_only_the_cores_and_the_sandbox_test_for_a_cores_name():
    found = having(r'(==|!=| in) \(?"(vmangos|cmangos|mangos|azerothcore|trinitycore)"')
    assert [file for file in found if not file.startswith(("cores/", "sandbox/"))] == []


@pytest.mark.parametrize("folder", FOLDERS[:-1])
def test_a_folder_of_the_world_uses_no_subject_of_a_later_one(folder):
    later = FOLDERS[FOLDERS.index(folder) + 1 :]
    text = "".join(path.read_text() for name in later for path in (WORLD / name).glob("*.py"))
    classes = set(re.findall(r"(?m)^class (\w+)", text))
    subjects = re.findall(r"self\.(\w+) = (\w+)\(self", (WORLD / "__init__.py").read_text())
    names = [name for name, kind in subjects if kind in classes]
    assert names
    assert having(rf"world\.({'|'.join(names)})\b", WORLD / folder) == []
