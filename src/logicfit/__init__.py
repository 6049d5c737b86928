"""Learn every Boolean logic model of a signalling network that fits the data best or nearly so.

Names load on first use, so that a command pays only for the imports that it needs. The stub file
beside this one lists them, for type checkers and for the loader alike.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
