"""A headless World of Warcraft client for testing your own server emulator.

`__init__.pyi` lists the public API. Each name loads on first use, so importing costs nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
