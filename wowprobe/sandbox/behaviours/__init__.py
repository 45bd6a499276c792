"""The sandbox's own account of each core. It shares none of it with the probe that it tests."""

from wowprobe.errors import InputError
from wowprobe.protocol.builds import Build
from wowprobe.sandbox.behaviours import azerothcore, cmangos, mangos, trinitycore, vmangos
from wowprobe.sandbox.behaviours.traits import Behaviour

DEFAULT_CORE = "vmangos"
_CORES = {
    "vmangos": vmangos.BUILDS,
    "cmangos": cmangos.BUILDS,
    "mangos": mangos.BUILDS,
    "trinitycore": trinitycore.BUILDS,
    "azerothcore": azerothcore.BUILDS,
}


def behaviour_of(core: str, build: Build) -> Behaviour:
    if core not in _CORES:
        raise InputError(f"Unknown core {core!r}. Choose from: {', '.join(_CORES)}.")
    if build not in _CORES[core]:
        served = ", ".join(map(str, _CORES[core]))
        raise InputError(f"{core} does not serve build {build}. Give the build {served}.")
    return _CORES[core][build]
