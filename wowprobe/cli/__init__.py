"""The `wowprobe` command.

Command modules import the layers below inside their functions, which keeps `--help` quick.
"""

import sys

from wowprobe.errors import WowprobeError

INTERRUPTED = 130


def main() -> None:
    from wowprobe.cli import output, streams
    from wowprobe.cli.app import app

    streams.set_up()
    try:
        # Else, on Windows, `--say "*"` would list the folder, and %NAME% in a URL would change.
        app(prog_name="wowprobe", windows_expand_args=False)
    except WowprobeError as error:
        output.error(str(error))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        streams.drop_rest(sys.stdout)
