"""The world server's messages. Each module here is one subject, with a `declare(m, b)`."""

import importlib
import pkgutil
from functools import cache

from wowprobe.protocol.builds import Build
from wowprobe.protocol.codec import Codec
from wowprobe.protocol.opcodes import world_opcodes


@cache
def world_codec(build: Build) -> Codec:
    codec = Codec(build, world_opcodes)
    for subject in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{subject.name}").declare(codec, build)
    return codec
