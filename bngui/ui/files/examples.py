"""The example networks that ship with the editor."""

from pathlib import Path
from typing import NamedTuple

from bngui.resource_paths import RESOURCE_DIRECTORY


class Example(NamedTuple):
    """A bundled network, whose file name is derived from `name`."""

    name: str
    description: str

    @property
    def path(self) -> Path:
        return RESOURCE_DIRECTORY / "examples" / f"{self.name.lower().replace(' ', '-')}.bngui"


EXAMPLES = (
    Example("Tail-to-tail", "a common cause"),
    Example("Head-to-tail", "a chain"),
    Example("Head-to-head", "a common effect"),
    Example("Descendant", "opened from below"),
    Example("Fuel gauge", "explaining away"),
    Example("Burglary", "10 numbers for 31"),
    Example("Sprinkler", "two paths to block"),
    Example("Gaussian mean", "data in a plate"),
    REGRESSION := Example("Polynomial regression", "a predictive curve"),
    Example("Naive Bayes", "a table for each feature"),
)
COUNTEREXAMPLES = (
    Example("Exclusive or", "Decomposition does not run backwards."),
    Example("Three copies", "Intersection fails without positivity."),
)
