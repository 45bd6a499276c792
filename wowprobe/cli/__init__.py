"""The `wowprobe` command.

Command modules import the layers below inside their functions, which keeps `--help` quick.
"""

import io
import sys

from wowprobe.errors import WowprobeError

INTERRUPTED = 130


def main() -> None:
    from wowprobe.cli import output
    from wowprobe.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="wowprobe")
    except WowprobeError as error:
        output.error(str(error))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        output.drop_rest(sys.stdout)
