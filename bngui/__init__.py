"""Load Bayesian networks, test d-separation and compute posteriors."""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from bngui.api import *  # noqa: F403
else:
    # The names are imported lazily, so that the editor's window opens before NumPy is loaded.
    def __getattr__(name):
        if name == "__all__" or not name.startswith("_"):  # PySide6 probes for private names
            api_module = importlib.import_module("bngui.api")
            globals().update(
                {
                    public_name: getattr(api_module, public_name)
                    for public_name in (*api_module.__all__, "__all__")
                }
            )
        if name not in globals():
            raise AttributeError(f"module 'bngui' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return [*__getattr__("__all__"), "__version__"]
