"""The conditions of a query, which follow the bar in p( · | ...), and their wording."""

from enum import Enum, auto
from typing import NamedTuple

from bngui.model.query import Query


class ConditionKind(Enum):
    """How a query conditions on a node."""

    OBSERVATION = auto()
    INTERVENTION = auto()
    LIKELIHOOD = auto()


class Condition(NamedTuple):
    """A ground node, and how a query conditions on it."""

    node_id: int
    kind: ConditionKind


def get_condition_kind(query: Query, node_id: int) -> ConditionKind:
    """Return the kind of the hard evidence on `node_id`. A trial value is an observation."""
    return ConditionKind.INTERVENTION if node_id in query.intervened else ConditionKind.OBSERVATION


def list_query_conditions(query: Query) -> list[Condition]:
    """Return the observed and intervened nodes in their order in `query`, then the likelihoods."""
    return [
        *(Condition(node_id, get_condition_kind(query, node_id)) for node_id in query.observed),
        *(Condition(node_id, ConditionKind.LIKELIHOOD) for node_id in query.evidence.likelihoods),
    ]


def format_condition(kind: ConditionKind, subject: str, *, in_sentence: bool = False) -> str:
    """Return `subject`, such as `a` or `a = on`, as a condition. `in_sentence` adds an article."""
    match kind:
        case ConditionKind.OBSERVATION:
            return subject
        case ConditionKind.INTERVENTION:
            return f"do({subject})"
        case ConditionKind.LIKELIHOOD:
            return f"the likelihood on {subject}" if in_sentence else f"likelihood on {subject}"
