"""The registry of file formats, used by dialogs, the command line and format detection."""

import importlib
from dataclasses import dataclass
from enum import Flag, auto
from typing import Any


class FormatCapability(Flag):
    """A feature of a document that a file format can represent."""

    CPTS = auto()
    EMPTY_CPTS = auto()
    NOISY_MAX = auto()
    STATE_NAMES = auto()
    LABELS = auto()
    NOTES = auto()
    TITLE = auto()
    DOUBLE_QUOTES = auto()  # In labels, notes and the title.
    POSITIONS = auto()
    SINGLE_CONTROL_POINT = auto()
    LATENT_NODES = auto()
    QUERY_ROLES = auto()
    FINDINGS = auto()
    LIKELIHOODS = auto()
    GAUSSIAN_NODES = auto()
    NODE_COLORS = auto()
    GROUPS = auto()
    TEXT_BOXES = auto()
    TEXT_BOX_COLORS = auto()
    ARC_LABELS = auto()


@dataclass(frozen=True)
class FileFormat:
    """The description of a file format: its module, signature, capabilities and naming rules."""

    name: str
    module_name: str
    suffixes: tuple[str, ...]
    signature: str  # A case-insensitive regular expression for the start of the first statement.
    capabilities: FormatCapability
    node_name_rule: str = "text"  # A key of `identifiers.NAME_RULES`, or "index".
    state_name_rule: str = "text"
    text_rule: str = "verbatim"  # A key of `identifiers.TEXT_RULES`.
    arc_label_rule: str = ""  # A key of `identifiers.NAME_RULES`; "" allows any text.
    needs_two_states: bool = False  # The format's own tool rejects a node with one state.
    needs_positions: bool = False  # The format's own tool overlaps nodes that have no position.
    is_writable: bool = True
    other_tools_need_cpts: bool = False  # Other tools reject a node without a CPT.
    is_graph_language: bool = False  # The format is concise enough to be copied as text.

    @property
    def module(self) -> Any:
        """The module with the reader and writer, imported on first use to reduce startup time."""
        return importlib.import_module(f"bngui.formats.{self.module_name}")


_METADATA_CAPABILITIES = (
    FormatCapability.LABELS
    | FormatCapability.NOTES
    | FormatCapability.TITLE
    | FormatCapability.POSITIONS
    | FormatCapability.DOUBLE_QUOTES
)
_ANNOTATION_CAPABILITIES = (
    FormatCapability.NODE_COLORS
    | FormatCapability.GROUPS
    | FormatCapability.TEXT_BOXES
    | FormatCapability.ARC_LABELS
)
_CPT_CAPABILITIES = (
    FormatCapability.CPTS | FormatCapability.EMPTY_CPTS | FormatCapability.STATE_NAMES
)
_ATTRIBUTED_GRAPH_CAPABILITIES = (
    FormatCapability.EMPTY_CPTS | FormatCapability.LATENT_NODES | _METADATA_CAPABILITIES
)
_LINE_START = r"^[ \t]*+"
_LINE_OR_STRING_START = rf"(?:{_LINE_START}|(?<=['\"]))"  # As in R's dagitty('dag { … }')
_NAME = r'(?:"(?:[^"\\\n]|\\.)*+"|[\w.]++)'

_GAUSSIAN_JSON_SIGNATURE = r'\{\s*+"(?:nodes|arcs|cpds)"\s*+:(?![\s\S]*"format"\s*+:\s*+"bngui")'

NATIVE_FORMAT = FileFormat(
    "bngui",
    "native.file",
    (".bngui",),
    rf"\A\s*+(?!{_GAUSSIAN_JSON_SIGNATURE})\{{",
    ~FormatCapability(0),
)
FORMATS = (
    NATIVE_FORMAT,
    FileFormat(
        "BIF",
        "exchange.bif",
        (".bif",),
        rf"{_LINE_START}(?:(?:network|variable)\b[^{{}};\n]*+\s*+\{{|probability\s*+\("
        r"|variable\s++\S++\s++type)",
        _CPT_CAPABILITIES | _METADATA_CAPABILITIES | FormatCapability.FINDINGS,
        node_name_rule="identifier",
        state_name_rule="identifier or integer",
        other_tools_need_cpts=True,
    ),
    FileFormat(
        "XMLBIF",
        "exchange.xmlbif",
        (".xmlbif", ".xml", ".bifxml", ".xbif"),
        r"<(?:\w++:)?BIF[\s>]",
        _CPT_CAPABILITIES | _METADATA_CAPABILITIES | FormatCapability.FINDINGS,
        other_tools_need_cpts=True,
    ),
    FileFormat(
        "GeNIe DSL",
        "exchange.dsl",
        (".dsl",),
        _LINE_START + r"net[ \t][^{};\n]*+\s*+\{\s*+(?:\w++\s*+=|(?:node|submodel)\s++\w++)\s*+\{",
        FormatCapability.CPTS
        | FormatCapability.STATE_NAMES
        | FormatCapability.NOISY_MAX
        | _METADATA_CAPABILITIES,
        is_writable=False,
    ),
    FileFormat(
        "Hugin NET",
        "exchange.net",
        (".net", ".oobn"),
        _LINE_START + r"(?:net|class\s++\w++|(?:discrete\s++|continuous\s++)?node\s++\w++)\s*+\{",
        _CPT_CAPABILITIES | _METADATA_CAPABILITIES & ~FormatCapability.DOUBLE_QUOTES,
        node_name_rule="identifier",
        state_name_rule="NET state",
        text_rule="NET",
        needs_positions=True,
        other_tools_need_cpts=True,
    ),
    FileFormat(
        "GeNIe XDSL",
        "exchange.xdsl",
        (".xdsl",),
        r"<smile[\s>]",
        FormatCapability.CPTS
        | FormatCapability.STATE_NAMES
        | FormatCapability.NOISY_MAX
        | _METADATA_CAPABILITIES
        | _ANNOTATION_CAPABILITIES,
        node_name_rule="identifier",
        state_name_rule="identifier",
        needs_two_states=True,
        needs_positions=True,
    ),
    FileFormat(
        "Netica DNE",
        "exchange.dne",
        (".dne", ".dnet"),
        _LINE_START + r"(?:bnet|define\s++node)\s++\w++\s*+\{",
        _CPT_CAPABILITIES
        | _METADATA_CAPABILITIES
        | _ANNOTATION_CAPABILITIES
        | FormatCapability.TEXT_BOX_COLORS
        | FormatCapability.FINDINGS
        | FormatCapability.LIKELIHOODS,
        node_name_rule="short identifier",
        state_name_rule="short identifier",
        arc_label_rule="short identifier",
        needs_positions=True,
    ),
    FileFormat(
        "DSC",
        "exchange.dsc",
        (".dsc",),
        _LINE_START + r"belief\s++network\s++" + _NAME + r"\s*+(?:node|prop|\{)",
        _CPT_CAPABILITIES | _METADATA_CAPABILITIES & ~FormatCapability.NOTES,
        node_name_rule="DSC identifier",
        state_name_rule="DSC state",
        text_rule="DSC",
        other_tools_need_cpts=True,
    ),
    FileFormat(
        "UAI",
        "exchange.uai",
        (".uai",),
        _LINE_START + r"(?:BAYES|MARKOV|\w-CREDAL|CAUSAL)\s++[0-9#]",
        FormatCapability.CPTS,
        node_name_rule="index",
    ),
    FileFormat(
        "pgmpy Gaussian JSON",
        "exchange.gaussian_json",
        (".json",),
        _LINE_START + _GAUSSIAN_JSON_SIGNATURE,
        FormatCapability.GAUSSIAN_NODES,
    ),
    FileFormat(
        "dagitty",
        "exchange.dagitty",
        (".dagitty", ".dag"),
        rf"{_LINE_OR_STRING_START}(?:dag|pdag|mag|pag)\b\s*+{_NAME}?\s*+\{{",
        FormatCapability.EMPTY_CPTS
        | FormatCapability.POSITIONS
        | FormatCapability.SINGLE_CONTROL_POINT
        | FormatCapability.LATENT_NODES
        | FormatCapability.QUERY_ROLES,
        node_name_rule="dagitty name",
        is_graph_language=True,
    ),
    FileFormat(
        "DOT",
        "exchange.dot",
        (".dot", ".gv"),
        rf"{_LINE_START}(?:strict\s++)?(?:di)?graph\b\s*+{_NAME}?\s*+\{{",
        _ATTRIBUTED_GRAPH_CAPABILITIES | FormatCapability.NODE_COLORS | FormatCapability.ARC_LABELS,
        is_graph_language=True,
    ),
    FileFormat(
        "GML",
        "exchange.gml",
        (".gml",),
        _LINE_OR_STRING_START + r'(?:(?:creator|version)\s++(?:"[^"\n]*+"|\S++)\s++){0,2}'
        r'graph\s*+\[\s*+\w++\s*+[\w"\[]',
        _ATTRIBUTED_GRAPH_CAPABILITIES,
    ),
    FileFormat(
        "GraphML",
        "exchange.graphml",
        (".graphml",),
        r"<(?:\w++:)?graphml[\s>]",
        _ATTRIBUTED_GRAPH_CAPABILITIES,
    ),
    FileFormat(
        "Tetrad graph text",
        "exchange.tetrad",
        (".txt",),
        _LINE_START + r"graph[ \t]++nodes[ \t]*+:",
        FormatCapability.EMPTY_CPTS | FormatCapability.LATENT_NODES,
        is_writable=False,
    ),
    FileFormat(
        "bnlearn model string",
        "exchange.model_string",
        (".txt",),
        rf"{_LINE_OR_STRING_START}\[[^\[\]\n]++\](?=\s*+\[|\W*+\Z)",
        FormatCapability.EMPTY_CPTS,
        node_name_rule="bracketed",
        is_graph_language=True,
    ),
)
WRITABLE_FORMATS = tuple(file_format for file_format in FORMATS if file_format.is_writable)
GRAPH_LANGUAGES = tuple(
    file_format for file_format in WRITABLE_FORMATS if file_format.is_graph_language
)
