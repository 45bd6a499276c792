"""The shell steps of action.yml and of the job in docs/ci.md, on a scratch repository."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tests.support.lint_world import WORLDS, teleport, write_data

ROOT = Path(__file__).parents[1]
ODD_NAME = "sql/updates/2 $(touch ran) `touch ran`; 'a',b.sql"
ODD_NAME_ESCAPED = ODD_NAME.replace(",", "%2C")

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("git") and shutil.which("bash")),
    reason="needs git, bash and GNU tools",
)


def last_step(file):
    return dedent(re.findall(r"(?m)^( +)run: \|\n((?:\1 .*\n)+)", (ROOT / file).read_text())[-1][1])


class Repository:
    def __init__(self, folder):
        self.path, self.summary, temp = folder / "db", folder / "summary.md", folder / "temp"
        command = temp / "wowprobe/bin/wowprobe"
        command.parent.mkdir(parents=True)
        command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -P -m wowprobe "$@"\n')
        command.chmod(0o755)
        self.environment = {
            "PATH": f"{command.parent}:{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT),
            "RUNNER_TEMP": str(temp),
            "GITHUB_WORKSPACE": str(self.path),
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "GITHUB_OUTPUT": str(folder / "output"),
            "LINT_TABLES": "sql/world.sql\nsql/updates\n",
            "LINT_DATA": "dbc",
            "LINT_BASE": "HEAD^1",
        }
        write_data(self.path / "dbc")
        (self.path / "sql/updates").mkdir(parents=True)
        self.shell("git init -q")
        old_fault = teleport(5, "required_level = 99")
        self.commit({"sql/world.sql": WORLDS["vmangos"], "sql/updates/1.sql": old_fault})

    def shell(self, script):
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
        return subprocess.run(
            command, cwd=self.path, env=self.environment, capture_output=True, text=True
        )

    def commit(self, files):
        for name, text in files.items():
            (self.path / name).write_text(text)
        script = "git add -A && git -c user.name=a -c user.email=a@example.invalid commit -qm a"
        assert self.shell(script).returncode == 0


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path)


@pytest.mark.parametrize("file", ["action.yml", "docs/ci.md"])
def test_a_new_fault_fails_the_job_at_its_line_whatever_the_file_is_called(repository, file):
    edited = WORLDS["vmangos"].replace("required_level = 10", "required_level = 12")
    repository.commit(
        {ODD_NAME: "\n" + teleport(4, "required_level = 70"), "sql/world.sql": edited}
    )
    done = repository.shell(last_step(file))
    warnings = re.findall(r"(?m)^::warning (.*?)::(\d+)", done.stdout)
    assert warnings == [(f"file={ODD_NAME_ESCAPED},line=2,title=level-above-cap", "4")], done.stderr
    assert done.returncode != 0
    summary = repository.summary.read_text()
    assert "now needs level 70" in summary
    # Only the action follows a file that is edited in place.
    assert ("now needs level 12 (was 10). (sql/world.sql:" in summary) == (file == "action.yml")
    assert repository.shell("git status --porcelain").stdout == ""


def test_the_action_says_how_to_get_a_base_that_is_missing(repository):
    done = repository.shell(last_step("action.yml"))
    assert (done.returncode, "fetch-depth: 2" in done.stdout) == (2, True)
