"""The `run_info`, `run_dsep`, `blanket`, `query` and `convert` subcommands."""

import argparse
import contextlib
import dataclasses
import math
import re
import sys
from pathlib import Path
from typing import Any

import bngui
from bngui.formats.tabular.value_lists import parse_values, parse_weights
from bngui.formatting import format_count, format_list, format_log_probability, quote_text
from bngui.inference.gaussian.marginals import Normal
from bngui.model.state import DocumentState
from bngui.text.d_separation import describe_d_separation
from bngui.text.node_labels import describe_network_size

type CommandOutput = tuple[dict[str, Any], list[str]]  # the --json object and the text lines

_MAX_LOG_FLOAT = math.log(sys.float_info.max)


def run_info(options: argparse.Namespace) -> CommandOutput:
    """Report the format, nodes, states, arcs and unfinished CPDs of the network."""
    document_state: DocumentState = options.reading.document_state
    file_format = options.reading.format
    network = document_state.network.ground_network
    warnings = document_state.remarks
    nodes = network.nodes.values()
    cpd_errors = {
        node.name: error_message for node in nodes if (error_message := network.get_cpt_error(node))
    }
    json_data = {
        "format": file_format.name,
        "names": document_state.names,
        "arcs": document_state.arcs,
        "states": {node.name: document_state.states(node.name) for node in nodes},
        "parameters": document_state.network.parameter_count,
        "unfinished": cpd_errors,
        "remarks": warnings,
    }
    lines = [
        f"{network.title or Path(options.file).name} ({file_format.name}): "
        f"{format_count(len(nodes), 'node')}, {format_count(len(document_state.arcs), 'arc')}",
        "; ".join(describe_network_size(document_state.network)),
    ]
    for node in nodes:
        parents_text = f" ← {', '.join(network.get_names(node.parents))}" if node.parents else ""
        states_text = ", ".join(document_state.states(node.name)) or "Gaussian"
        lines.append(f"  {node.name} {{{states_text}}}{parents_text}")
    return json_data, [*lines, *cpd_errors.values(), *warnings]


def run_dsep(options: argparse.Namespace) -> CommandOutput:
    """Report whether X and Y are d-separated, and the status of each path."""
    x, y, given = options.x, options.y, options.given
    explanation = bngui.explain(
        options.reading.document_state, x, y, given, max_paths=options.max_paths
    )
    lines = [
        f"{'D-separated' if explanation.separated else 'Not d-separated'}. "
        + describe_d_separation(explanation.separated, x, y, given),
        explanation.summary + ("." if explanation.complete else " (--max-paths lists more)."),
    ]
    for path in explanation.paths:
        lines.append(f"\n{'open' if path.open else 'blocked'}: {path.text}")
        name_width = max((len(step.node) for step in path.steps), default=0)
        for step in path.steps:
            status = "blocks" if step.blocks else "open  "
            lines.append(f"  {step.node:{name_width}}  {step.kind}  {status}  {step.reason}")
    return vars(explanation), lines


def run_blanket(options: argparse.Namespace) -> CommandOutput:
    """Report the Markov blanket of `options.node`."""
    markov_blanket = bngui.markov_blanket(options.reading.document_state, options.node)
    parents, children, co_parents = map(
        sorted, (markov_blanket.parents, markov_blanket.children, markov_blanket.co_parents)
    )
    co_parent_labels = [
        f"{name} (shares {format_list(markov_blanket.shared_children[name])})"
        for name in co_parents
    ]
    json_data = {"parents": parents, "children": children, "co_parents": co_parents}
    names_by_title = {"Parents": parents, "Children": children, "Co-parents": co_parent_labels}
    lines = [f"{title}: {', '.join(names) or 'none'}" for title, names in names_by_title.items()]
    return {**json_data, "shared_children": markov_blanket.shared_children}, lines


def run_query(options: argparse.Namespace) -> CommandOutput:
    """Report the posteriors, the probability of the evidence and, on request, the MPE."""
    document_state: DocumentState = options.reading.document_state
    evidence, do = (
        _parse_assignments(document_state, arguments)
        for arguments in (options.evidence, options.do)
    )
    likelihood_texts, network = (
        _split_assignments(document_state, options.likelihood),
        document_state.network.ground_network,
    )
    likelihoods = {
        name: parse_weights(text, len(document_state.states(name)))
        for name, text in likelihood_texts.items()
    }
    engine = bngui.Inference(document_state)
    names = network.get_names(
        node_id
        for name in options.nodes or document_state.names
        for node_id in network.resolve_instance_ids(name)
    )
    posteriors = engine.posteriors(evidence, do, likelihoods, nodes=options.nodes or None)
    withheld = {} if options.nodes else posteriors.withheld
    marginals = {
        name: dict(
            zip(
                document_state.states(name) or Normal._fields,
                map(float, posteriors[name]),
                strict=True,
            )
        )
        for name in names
        if name not in withheld
        or len(withheld) == len(names)  # If all are withheld, the lookup raises.
    }
    json_data: dict[str, Any] = {
        "posteriors": marginals,
        "withheld": withheld,
        "probability": None,
        "log_probability": None,
    }
    name_width = max(map(len, names), default=0)
    lines = [
        f"{name:{name_width}}  "
        + "  ".join(f"{state_name}={value:.6g}" for state_name, value in marginal.items())
        for name, marginal in marginals.items()
    ]
    lines += [
        f"{name:{name_width}}  withheld: {error_message}"
        for name, error_message in withheld.items()
    ]
    with contextlib.suppress(bngui.UnfinishedError):
        json_data["log_probability"] = posteriors.log_probability
        if posteriors.log_probability < _MAX_LOG_FLOAT:
            # JSON cannot represent an infinite density.
            json_data["probability"] = posteriors.probability
        if evidence or likelihoods:
            quantity = "Probability" if all(map(document_state.states, evidence)) else "Density"
            lines.append(
                f"\n{quantity} of the evidence: "
                f"{format_log_probability(posteriors.log_probability)}"
            )
    if options.most_probable:
        mpe = engine.most_probable(evidence, do, likelihoods)
        json_data["most_probable"] = dataclasses.asdict(mpe)
        lines.append(
            "\nMost probable state of all nodes at once, with probability "
            f"{format_log_probability(mpe.log_probability)}:"
        )
        lines += [
            f"{name:{name_width}}  {mpe.states[name]}" for name in names if name in mpe.states
        ]
    return json_data, lines


def run_convert(options: argparse.Namespace) -> CommandOutput:
    """Save the network to `options.out`, and report what the format cannot represent."""
    document_state: DocumentState = options.reading.document_state
    try:
        losses = bngui.save(document_state, options.out, allow_loss=options.allow_loss)
    except bngui.LossError as error:
        raise bngui.Error(f"{error}\nAdd --allow-loss to save it all the same.") from None
    lines = [
        *document_state.remarks,
        f"Wrote {options.out}{', with these losses:' if losses else '.'}",
    ]
    return {"remarks": document_state.remarks, "losses": losses}, lines + [
        f"  {loss}" for loss in losses
    ]


def _parse_assignments(document_state: bngui.State, arguments: list[str]) -> dict[str, Any]:
    """Parse `NODE=VALUE` arguments into state names, numbers or, for a plate, lists."""
    network, values = (
        document_state.network.ground_network,
        dict[str, Any](_split_assignments(document_state, arguments)),
    )
    for name, text in values.items():
        node = network.nodes[network.resolve_instance_ids(name)[0]]
        if name in network.instance_ids_by_name:
            instance_count = len(network.instance_ids_by_name[name])
            if instance_count == 2 and re.fullmatch(r"-?\d+,(?!0\d)\d+", text):
                text = text.replace(
                    ",", ";"
                )  # Two values are required, so this is no decimal comma.
            parsed_values = parse_values(dataclasses.replace(node, name=name), text, instance_count)
            values[name] = [
                value if value is None or node.is_gaussian else node.states[int(value)]
                for value in parsed_values
            ]
        elif node.is_gaussian:
            parsed_values = parse_values(node, text, 1)
            if len(parsed_values) != 1 or parsed_values[0] is None:
                raise bngui.Error(f"{name} takes one number, not {quote_text(text)}.")
            values[name] = parsed_values[0]
    return values


def _split_assignments(document_state: bngui.State, arguments: list[str]) -> dict[str, str]:
    """Split `NODE=VALUE` arguments. A node name or a value may itself contain `=`."""
    text_by_name: dict[str, str] = {}
    for argument in arguments:
        splits = [
            (argument[:index].strip(), argument[index + 1 :].strip())
            for index, character in enumerate(argument)
            if character == "="
        ]
        if not splits:
            raise bngui.Error(
                f"Expected NODE=VALUE, not {quote_text(argument)}. Nodes to show go before the "
                f"options."
            )
        name, value = next(
            (
                pair
                for pair in splits
                if pair[0] in document_state.network.id_by_name
                or pair[0] in document_state.network.ground_network.id_by_name
            ),
            splits[0],
        )
        if text_by_name.setdefault(name, value) != value:
            raise bngui.Error(f"{name} is given two values: {text_by_name[name]} and {value}.")
    return text_by_name
