"""A kit for testing backends: a brute-force oracle, random problems and a conformance suite.

Names load on first use, so only `Conformance` needs pytest.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
