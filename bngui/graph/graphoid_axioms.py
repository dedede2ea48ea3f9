"""Derive conditional independence statements by the graphoid axioms.

The axioms are sound but not complete: a statement that is not derived may still be implied.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from bngui.errors import LimitError, QueryError
from bngui.model.query import Statement

MAX_GRAPHOID_VARIABLES = 6


class Derivation(NamedTuple):
    """The axiom that yields a statement, and the statements to which it was applied."""

    rule: str  # "given" for a premise
    premises: tuple[Statement, ...] = ()


def compute_graphoid_closure(
    premises: Iterable[Statement], assumes_positivity: bool = False
) -> dict[Statement, Derivation]:
    """Return every derivable statement with its derivation, each after its premises.

    The intersection axiom is used only if `assumes_positivity`.
    """
    derivations = dict.fromkeys(premises, Derivation("given"))
    for x, y, given in derivations:
        if not (x and y) or x & y or x & given or y & given:
            raise QueryError(
                f"In {Statement(x, y, given)}, the parts must not overlap, and only the last "
                "may be empty."
            )
    variables = frozenset[str]().union(*(part for statement in derivations for part in statement))
    if len(variables) > MAX_GRAPHOID_VARIABLES:
        raise LimitError(
            f"These statements are about {len(variables)} variables; the limit is "
            f"{MAX_GRAPHOID_VARIABLES}."
        )
    queue = list(derivations)
    for statement in queue:
        for conclusion, derivation in _iter_axiom_applications(
            statement, variables, assumes_positivity
        ):
            if conclusion not in derivations and all(
                premise in derivations for premise in derivation.premises
            ):
                derivations[conclusion] = derivation
                queue.append(conclusion)
    return derivations


def extract_proof(derivations: Mapping[Statement, Derivation], goal: Statement) -> list[Statement]:
    """Return the statements from which `goal` is derived, in order, with `goal` last."""
    required_statements = {goal}
    for statement in reversed(list(derivations)):
        if statement in required_statements:
            required_statements.update(derivations[statement].premises)
    return [statement for statement in derivations if statement in required_statements]


def _iter_axiom_applications(
    statement: Statement, variables: frozenset[str], assumes_positivity: bool
) -> Iterator[tuple[Statement, Derivation]]:
    """Yield each application of an axiom to `statement`, whether or not its other premise holds."""
    x, y, z = statement
    yield Statement(y, x, z), Derivation("symmetry", (statement,))
    for w in _iter_nonempty_subsets(y):
        if w != y:
            yield Statement(x, y - w, z), Derivation("decomposition", (statement,))
            yield Statement(x, y - w, z | w), Derivation("weak union", (statement,))
    for w in _iter_nonempty_subsets(variables - x - y - z):
        yield Statement(x, y | w, z), Derivation("contraction", (statement, Statement(x, w, y | z)))
    for w in _iter_nonempty_subsets(z):
        yield (
            Statement(x, y | w, z - w),
            Derivation("contraction", (Statement(x, w, z - w), statement)),
        )
        if assumes_positivity:
            other_premise = Statement(x, w, (z - w) | y)
            yield Statement(x, y | w, z - w), Derivation("intersection", (statement, other_premise))


def _iter_nonempty_subsets(names: frozenset[str]) -> Iterator[frozenset[str]]:
    sizes = range(1, len(names) + 1)
    return (frozenset(subset) for size in sizes for subset in combinations(sorted(names), size))
