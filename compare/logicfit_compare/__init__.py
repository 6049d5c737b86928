"""The comparison harness: cross-check, fuzz and benchmark backends.

Names load on first use. The stub file beside this one lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
