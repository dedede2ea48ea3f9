"""The entry point of `python -m bngui`."""

import sys

from bngui.cli import main

sys.exit(main())
