"""The `wowprobe` command.

Command modules import the layers below inside their functions, which keeps `--help` quick.
"""

import gc
import sys

from wowprobe.errors import WowprobeError

INTERRUPTED = 130
_YOUNG_OBJECTS = 5000
"""Between two collections. With Python's own 700, they take a tenth of a command's start."""


def main() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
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
