"""hexwar: write hex wargames as plugins, play them headless, and compare rule variants.

These are the names for running games. Those for writing one are in `hexwar_core.api`.
"""

import lazy_loader

# The names are in __init__.pyi. Each is imported on first use, so a command loads only its own.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
