"""A recursive descent parser for the graph grammar that DOT and dagitty share."""

import re

from bngui.formats.network_builder import NetworkBuilder, NodeSpec
from bngui.formats.syntax.edge_set import Attributes, EdgeSet
from bngui.formats.syntax.scanner import STRING_PATTERN, Scanner, parse_string_literal
from bngui.formatting import quote_text

# The enclosing subgraphs, each by its name or, if it is anonymous, its text offset.
type SubgraphPath = tuple[str | int, ...]

_NAME = re.compile(
    rf"\s*+({STRING_PATTERN}(?:\s*+\+\s*+{STRING_PATTERN})*+|<(?![-@])(?:[^<>]++|<[^<>]*+>)*+>|-?[\w.]++)"
)
_HYPHENATED_SUFFIX = re.compile(r"-(?![->@])[\w.]++(?:-[\w.]++)*+")
_EDGE_OPERATOR = re.compile(r"\s*+([<@]-{1,2}[>@]?|-{1,2}[>@]|--)")
_PORT = re.compile(rf"(?:\s*+:\s*+(?:{STRING_PATTERN}|\w++))++")
_KEYWORD = re.compile(r"\s*+(node|edge|graph|subgraph)\b(?![\w.])", re.IGNORECASE)


class GraphParser:
    """Parses statements and collects the edges in `edges`. Subclasses interpret the attributes."""

    has_keywords = False

    def __init__(self, scanner: Scanner, builder: NetworkBuilder) -> None:
        self.scanner, self.builder = scanner, builder
        self.edges = EdgeSet(builder)
        # A subgraph that is opened again under the same name keeps the defaults that it set.
        self._defaults_by_scope: dict[SubgraphPath, dict[str, Attributes]] = {}

    def apply_node_attributes(self, node_spec: NodeSpec, attributes: Attributes) -> None:
        """Set the fields of `node_spec` from `attributes`."""
        raise NotImplementedError

    def apply_graph_attributes(self, attributes: Attributes) -> None:
        """Handle the `attributes` of the top-level graph; by default, list them as skipped."""
        self.builder.record_skipped(*attributes)

    def resolve_edge_operator(self, operator: str, attributes: Attributes) -> str:
        """Return the effective operator of an edge, or "" to omit the edge.

        Any result other than `->`, `<-` and `<->` makes `EdgeSet.add_edge` reject the file.
        """
        return operator

    def parse_name(self, expected: str = "a name") -> str:
        """Consume a bare, quoted or HTML-like name; `expected` describes it in an error message."""
        token = self.scanner.require_pattern(_NAME, expected)[1]
        if token[0] == '"':
            return "".join(map(parse_string_literal, re.findall(STRING_PATTERN, token)))
        if suffix := self.scanner.match_pattern(_HYPHENATED_SUFFIX):
            raise self.scanner.create_error(
                f"the name {quote_text(token + suffix[0])} has a hyphen, so it needs quotes"
            )
        return " ".join(re.sub(r"<[^<>]*>", " ", token[1:-1]).split()) if token[0] == "<" else token

    def parse_graph(self) -> None:
        """Parse the graph body, starting at its opening brace."""
        self.scanner.expect_token("{", "to begin the graph")
        self._parse_statements({"node": {}, "edge": {}}, ())
        if "{" in self.scanner.text[self.scanner.position :]:
            raise self.scanner.create_unexpected_token_error(
                "nothing after the graph's closing brace"
            )
        if re.search(r"\w", trailing_text := self.scanner.text[self.scanner.position :]):
            self.builder.record_skipped(f"the text after the graph ({quote_text(trailing_text)})")

    def _parse_statements(
        self, inherited_defaults: dict[str, Attributes], scope: SubgraphPath
    ) -> list[str]:
        """Parse up to a closing brace, and return the names of the nodes in those statements."""
        scanner = self.scanner
        node_names: dict[str, None] = {}  # An ordered set.
        scanner.check_depth(len(scope) + 1)
        local_defaults = self._defaults_by_scope.setdefault(scope, {"node": {}, "edge": {}})
        defaults = {
            kind: inherited_defaults[kind] | local_defaults[kind] for kind in inherited_defaults
        }
        while not scanner.accept_token("}"):
            if scanner.accept_token(";") or scanner.accept_token(","):
                continue
            start = scanner.position
            keyword = scanner.match_pattern(_KEYWORD) if self.has_keywords else None
            if keyword and (kind := keyword[1].lower()) != "subgraph":
                attributes = self._parse_attributes()
                if kind in defaults:
                    defaults[kind] |= attributes
                    local_defaults[kind] |= attributes
                else:
                    self._set_graph_attributes(attributes, scope)
            elif (
                not keyword and (key := scanner.match_pattern(_NAME)) and scanner.accept_token("=")
            ):
                self._set_graph_attributes(
                    {parse_string_literal(key[1]).lower(): self.parse_name("a value")}, scope
                )
            else:
                scanner.position = start
                node_names |= dict.fromkeys(self._parse_edge_chain(defaults, scope))
        return list(node_names)

    def _set_graph_attributes(self, attributes: Attributes, scope: SubgraphPath) -> None:
        if scope:
            self.builder.record_skipped(*(f"a subgraph's {key}" for key in attributes))
        else:
            self.apply_graph_attributes(attributes)

    def _parse_edge_chain(self, defaults: dict[str, Attributes], scope: SubgraphPath) -> list[str]:
        scanner = self.scanner
        groups = [self._parse_node_group(defaults, scope)]
        operators = []
        while operator_match := scanner.match_pattern(_EDGE_OPERATOR):
            operators.append(operator_match[1])
            groups.append(self._parse_node_group(defaults, scope))
        attributes = self._parse_attributes()
        if not operators:
            for name in groups[0]:
                self.apply_node_attributes(self.builder.node_specs[name], attributes)
        for operator, source_names, target_names in zip(
            operators, groups, groups[1:], strict=False
        ):
            self._add_edges(operator, source_names, target_names, defaults["edge"] | attributes)
        return [name for group in groups for name in group]

    def _parse_node_group(self, defaults: dict[str, Attributes], scope: SubgraphPath) -> list[str]:
        scanner = self.scanner
        subgraph_id: str | int = scanner.position
        if self.has_keywords and scanner.accept_token("subgraph") and scanner.peek_token() != "{":
            subgraph_id = self.parse_name()
            self.builder.record_skipped("named subgraphs")
        if scanner.accept_token("{"):
            return self._parse_statements(defaults, (*scope, subgraph_id))
        names: list[str] = []
        while not names or (self.has_keywords and scanner.accept_token(",")):
            name = self.parse_name("a name, “{” or “}”")
            names.append(name)
            if scanner.match_pattern(_PORT):
                self.builder.record_skipped("ports")
            if name not in self.builder.node_specs:
                self.apply_node_attributes(
                    self.builder.add_node(NodeSpec(name, line_number=scanner.get_line_number())),
                    defaults["node"],
                )
        return names

    def _parse_attributes(self) -> Attributes:
        scanner = self.scanner
        attributes = {}
        while scanner.accept_token("["):
            while not scanner.accept_token("]"):
                if not (scanner.accept_token(",") or scanner.accept_token(";")):
                    key = self.parse_name("an attribute or “]”").lower()
                    attributes[key] = (
                        self.parse_name("a value") if scanner.accept_token("=") else ""
                    )
        return attributes

    def _add_edges(
        self,
        operator: str,
        source_names: list[str],
        target_names: list[str],
        attributes: Attributes,
    ) -> None:
        self.builder.reserve_arcs(len(source_names) * len(target_names))
        if not (
            source_names
            and target_names
            and (operator := self.resolve_edge_operator(operator, attributes))
        ):
            return
        line_number = self.scanner.get_line_number()
        for source in source_names:
            for target in target_names:
                self.edges.add_edge(source, operator, target, line_number, attributes)
