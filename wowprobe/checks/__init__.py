"""One folder for each kind of sweep. Its `make(inputs)` gives the `Kind` that the engine runs."""

from pkgutil import iter_modules

KINDS = tuple(module.name for module in iter_modules(__path__) if module.ispkg)
