"""The names that `import bngui` offers."""

from bngui.api.inference import Inference
from bngui.api.separation import d_separated, descendants, explain, markov_blanket
from bngui.api.structure import (
    derive,
    distinguish,
    equivalent,
    implied_independencies,
    minimal_separators,
    passes_filter,
    reorder,
    reverse_arc,
    reversible_arcs,
    search_steps,
)
from bngui.errors import Error, ImpossibleEvidenceError, LimitError, LossError, UnfinishedError
from bngui.formats.reading import load
from bngui.formats.writing import save
from bngui.model.query import Statement
from bngui.model.state import DocumentState as State

__all__ = [
    "Error",
    "ImpossibleEvidenceError",
    "Inference",
    "LimitError",
    "LossError",
    "State",
    "Statement",
    "UnfinishedError",
    "d_separated",
    "derive",
    "descendants",
    "distinguish",
    "equivalent",
    "explain",
    "implied_independencies",
    "load",
    "markov_blanket",
    "minimal_separators",
    "passes_filter",
    "reorder",
    "reverse_arc",
    "reversible_arcs",
    "save",
    "search_steps",
]
