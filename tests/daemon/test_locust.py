import asyncio
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.peers import closed_port
from tests.support.realm import served

LOCUSTFILE = Path(__file__).parents[2] / "examples" / "locustfile.py"


@pytest.mark.timeout(120)
def test_a_master_and_two_workers_share_out_the_accounts(tmp_path):
    port = asyncio.run(closed_port()).split(":")[1]
    with served() as realm, ExitStack() as processes:
        env = {**os.environ, "WOWPROBE_ACCOUNT": "load", "WOWPROBE_PASSWORD": "sandbox"}

        def locust(*options):
            command = [sys.executable, "-m", "locust", "-f", LOCUSTFILE, *options]
            process = subprocess.Popen(command, env=env, cwd=tmp_path, stdout=subprocess.PIPE)
            processes.enter_context(process)
            processes.callback(process.kill)
            return process

        master = locust(
            *("--master", "--master-bind-host=127.0.0.1", f"--master-bind-port={port}"),
            *(
                "--expect-workers=2",
                "--headless",
                "-u6",
                "-r6",
                "-t6",
                "--json",
                "-H",
                realm.address,
            ),
        )
        workers = [
            locust("--worker", "--master-host=127.0.0.1", f"--master-port={port}") for _ in "ab"
        ]
        stats = {row["name"]: row for row in json.loads(master.communicate()[0])}
        assert [process.wait() for process in (master, *workers)] == [0, 0, 0]
    assert sorted(realm.accounts) == [f"LOAD{number}" for number in range(1, 7)]
    assert stats["login"]["num_requests"] == 6
    assert stats["round_trip"]["num_requests"] > 0
    assert sum(row["num_failures"] for row in stats.values()) == 0
