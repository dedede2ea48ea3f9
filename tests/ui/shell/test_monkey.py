"""Short runs of the monkey test, each in a subprocess."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the monkey reads its memory usage from /proc")
@pytest.mark.parametrize("seed", [1, 2])
def test_monkey_run_exits_without_errors(seed):
    command = [sys.executable, "-m", "tests.support.monkey", str(seed), "600", "--deterministic"]
    result = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
