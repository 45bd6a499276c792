"""A real MariaDB of the test's own, on loopback. Import the `mariadb` fixture to use it."""

import contextlib
import getpass
import gzip
import os
import shutil
import socket
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path

import pytest

USER, PASSWORD = "tester", "s3cret-word"


def _program(name):
    found = shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))
    return found or pytest.skip(f"needs {name}: install mariadb-server")


class MariaDB:
    def __init__(self, port):
        self.port = port
        self._numbers = count(1)
        self._options = ["--no-defaults", "-h127.0.0.1", f"-P{port}", f"-u{USER}", f"-p{PASSWORD}"]

    def url(self, database, user=USER, password=PASSWORD):
        return f"mysql://{user}:{password}@127.0.0.1:{self.port}/{database}"

    def run(self, sql, database=None):
        """Run a script (text, or a file that may be gzipped) with the real client; its output."""
        script = sql.read_bytes() if isinstance(sql, Path) else sql.encode()
        script = gzip.decompress(script) if script.startswith(b"\x1f\x8b") else script
        return self._tool("mariadb", "-N", *filter(None, [database]), input=script)

    def create(self, *scripts):
        """A new database with these scripts applied. Returns its name."""
        database = f"db{next(self._numbers)}"
        self.run(f"CREATE DATABASE {database} CHARACTER SET utf8mb4")
        for script in scripts:
            self.run(script, database)
        return database

    def dump(self, database, *options):
        return self._tool("mariadb-dump", *options, database)

    def _tool(self, name, *arguments, input=b""):
        command = [_program(name), *self._options, "--default-character-set=utf8mb4", *arguments]
        done = subprocess.run(command, input=input, capture_output=True, timeout=50)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()


@contextlib.contextmanager
def running_mariadb():
    server, install = _program("mariadbd"), _program("mariadb-install-db")
    # Not under pytest's tmp_path: a socket's path may not pass about 100 characters.
    with tempfile.TemporaryDirectory(prefix="mariadb") as name:
        folder = Path(name)
        options = [
            "--no-defaults",
            f"--datadir={folder / 'data'}",
            f"--tmpdir={folder}",
            *([f"--user={getpass.getuser()}"] if getpass.getuser() == "root" else []),
            "--innodb-log-file-size=4M",
            "--innodb-buffer-pool-size=16M",
            "--innodb-flush-log-at-trx-commit=0",
        ]
        subprocess.run([install, *options, "--skip-test-db"], check=True, capture_output=True)
        (folder / "start.sql").write_text(
            f"GRANT ALL ON *.* TO {USER}@'127.0.0.1' "
            f"IDENTIFIED BY '{PASSWORD}' WITH GRANT OPTION;\n"
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        options += [
            "--bind-address=127.0.0.1",
            f"--port={port}",
            "--skip-name-resolve",
            "--skip-ssl",
        ]
        options += [f"--socket={folder / 'socket'}", f"--init-file={folder / 'start.sql'}"]
        log = folder / "log"
        with log.open("wb") as sink:
            process = subprocess.Popen([server, *options], stdout=sink, stderr=sink)
        try:
            deadline = time.monotonic() + 40
            while b"ready for connections" not in log.read_bytes():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield MariaDB(port)
        finally:
            process.kill()
            process.wait()


@pytest.fixture(scope="session")
def mariadb():
    with running_mariadb() as server:
        yield server
