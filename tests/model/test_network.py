"""Parameter counts of a network."""

from bngui.formatting import format_integer
from tests.support.networks import load_example


def test_parameter_counts_are_computed_and_formatted():
    network = load_example("burglary").network
    assert (network.parameter_count, network.joint_parameter_count) == (10, 31)
    assert (format_integer(2**20000), format_integer(9999 * 10**20)) == (
        "4.0 × 10⁶⁰²⁰",
        "1.0 × 10²⁴",
    )
