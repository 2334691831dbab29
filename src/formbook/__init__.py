"""Formbook: results in, ratings out.

The public names are listed in `__init__.pyi`, and each loads on first use. So a program that makes
only single updates never waits for Polars or NumPy.
"""

import lazy_loader

# It notes which process this is, and so must be loaded before any fork.
from formbook import forks as forks

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
