"""A server's navmesh (its `mmaps/`): the floor under a point, and routes over it.

The names of `__init__.pyi` load on first use, so a bot that plans nothing does not import numpy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
