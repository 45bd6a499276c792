"""The first release, out of git's history, as a baseline."""

import compileall
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

RELEASE = "d4cb82a"
ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def trees() -> Iterator[tuple[Path, Path]]:
    """This checkout and the release, each with its bytecode cached, as an installed one has."""
    archive = subprocess.run(["git", "archive", RELEASE, "wowprobe"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"This needs {RELEASE} in git's history. Run `git fetch --unshallow`.")
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extraction_filter = getattr(tarfile, "data_filter", None)
            files.extractall(folder)
        for tree in (ROOT, Path(folder)):
            compileall.compile_dir(tree / "wowprobe", quiet=1)
        yield ROOT, Path(folder)


def python(
    tree: Path, arguments: Sequence[str], settings: Mapping[str, str]
) -> "subprocess.CompletedProcess[str]":
    """Run Python with the wowprobe of this tree. It has to print something."""
    environment = {**os.environ, **settings, "PYTHONPATH": str(tree)}
    command = [sys.executable, "-P", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if not done.stdout:
        raise SystemExit(f"A run of {tree} failed:\n{done.stderr[-2000:]}")
    return done
