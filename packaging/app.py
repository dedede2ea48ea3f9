"""The entry point of the built app."""

import os
import sys

from bngui.cli import main

for stream in ("stdout", "stderr"):  # a windowed program on Windows has neither
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
sys.exit(main())
