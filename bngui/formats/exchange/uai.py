"""The format of the UAI inference competitions. Nodes and states are named by their index."""

import re
from collections.abc import Iterator
from itertools import islice

from bngui.errors import AmbiguousOrderError, FileError
from bngui.formats.network_builder import NetworkBuilder, NodeSpec, create_unsupported_model_error
from bngui.formats.syntax.number_arrays import format_cpt_rows
from bngui.formats.syntax.scanner import Scanner
from bngui.formatting import quote_text
from bngui.model.state import DocumentState

_INTEGER = re.compile(r"\s*+([0-9]{1,12})(?!\S)")
_TOKEN = re.compile(r"\S++")
_NAMED_SCOPE = re.compile(r"^[ \t]*+(?:[0-9]++[ \t]++){2,}+#[ \t]*+(\S.*)$", re.MULTILINE)


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the UAI `text` into `builder`."""
    scanner = Scanner(text, r"#[^\n]*+")

    def read_integer(description: str) -> int:
        return int(scanner.require_pattern(_INTEGER, description)[1])

    if (preamble := scanner.read_token().upper()) != "BAYES":
        if preamble == "MARKOV":
            model_description = "a Markov network"
        elif "CREDAL" in preamble:
            model_description = "a credal network"
        else:
            model_description = "another kind of model"
        raise create_unsupported_model_error(
            model_description, f"it begins with {quote_text(preamble)}", scanner.get_line_number()
        )
    for index in range(read_integer("the number of variables")):
        state_names = builder.create_numbered_states(
            read_integer(f"the number of states of variable {index}")
        )
        builder.add_node(NodeSpec(str(index), state_names, line_number=scanner.get_line_number()))
    node_specs = []
    first_scope_line = scanner.get_line_number()
    for index in range(read_integer("the number of factors")):
        scope = [
            str(read_integer(f"a variable of factor {index}"))
            for _ in range(read_integer(f"the size of factor {index}"))
        ]
        if not scope:
            raise scanner.create_error(f"factor {index} has no variables")
        node_specs.append(builder.define_cpd(scope[-1], scope[:-1], scanner.get_line_number()))
    scope_text = "\n".join(
        text.split("\n", scanner.get_line_number())[first_scope_line : scanner.get_line_number()]
    )
    _resolve_parent_order(node_specs, _NAMED_SCOPE.findall(scope_text), builder)
    tokens = scanner.text[scanner.position :].split()
    token_index = 0
    for node_spec in node_specs:
        try:
            if not re.fullmatch(
                r"[0-9]{1,12}", tokens[token_index] if token_index < len(tokens) else ""
            ):
                raise FileError(
                    f"the table of variable {node_spec.name} does not begin with its length"
                )
            if (entry_count := int(tokens[token_index])) > len(tokens) - token_index - 1:
                raise FileError(f"the file ends within the table of variable {node_spec.name}")
            node_spec.line_number = None
            builder.set_cpt(node_spec, tokens[token_index + 1 : token_index + 1 + entry_count])
        except FileError as error:  # locating the token is slow, so do it only on an error
            token_match = next(
                islice(_TOKEN.finditer(scanner.text, scanner.position), token_index, None), None
            )
            raise scanner.create_error(
                str(error), token_match.start() if token_match else len(scanner.text.rstrip())
            ) from None
        token_index += 1 + entry_count
    if token_index < len(tokens):
        builder.record_skipped("the numbers after the last table")


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of a UAI file for `document_state`."""
    nodes = document_state.network.nodes
    index_by_node = {node_id: str(i) for i, node_id in enumerate(nodes)}
    cardinalities = " ".join(str(len(node.states)) for node in nodes.values())
    yield f"BAYES\n{len(nodes)}\n{cardinalities}\n{len(nodes)}"
    for node_id, node in nodes.items():
        scope = [index_by_node[member_id] for member_id in (*node.parents, node_id)]
        yield f"{len(scope)} {' '.join(scope)}"
    for node in nodes.values():
        yield f"\n{document_state.network.count_rows(node) * len(node.states)}"
        yield from format_cpt_rows(node.discrete_cpd, " ")


def _resolve_parent_order(
    node_specs: list[NodeSpec], scope_names: list[str], builder: NetworkBuilder
) -> None:
    """Apply `builder.parents_reversed`, or raise if it is None and the order is ambiguous.

    A name after every scope identifies pyAgrum, whose first parent changes fastest.
    """
    is_from_pyagrum = len(scope_names) == len(node_specs)
    if (
        is_from_pyagrum
        and builder.parents_reversed is None
        and any(len(node_spec.parents) > 1 for node_spec in node_specs)
    ):
        raise AmbiguousOrderError(
            "it looks as if pyAgrum wrote it, and pyAgrum lists the parents in reverse, so the "
            "parent order is ambiguous. Give it with --parent-order reversed or standard "
            "(parents_reversed= in Python)"
        )
    for node_spec, name in zip(
        node_specs, scope_names if is_from_pyagrum else [""] * len(node_specs), strict=True
    ):
        node_spec.label = name.strip()
        if builder.parents_reversed:
            node_spec.parents = node_spec.parents[::-1]
