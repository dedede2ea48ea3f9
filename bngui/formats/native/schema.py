"""The schema of a `.bngui` file, and its JSON encoding and decoding."""

import re
from typing import Annotated, Any, Literal

import msgspec

from bngui.errors import FileError
from bngui.formats.native.annotations import AnnotationsRecord
from bngui.formats.native.strict_record import StrictRecord
from bngui.formats.syntax.json_depth import check_json_depth
from bngui.model.cpds.linear_gaussian import MAX_MAGNITUDE
from bngui.model.diagram import MAX_COORDINATE, LayoutDirection
from bngui.model.lesson import MAX_LESSON_STEPS
from bngui.model.plated_graph import MAX_NODES

FORMAT_VERSION = 2


type _PlainCoordinate = Annotated[float, msgspec.Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
type _PlainPoint = tuple[_PlainCoordinate, _PlainCoordinate]
type _ScaleFactor = Annotated[float, msgspec.Meta(ge=0.01, le=1000)]
type _ParameterValue = Annotated[float, msgspec.Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]


type _Index = Annotated[int, msgspec.Meta(ge=0, le=MAX_NODES)]
type _AreaCoordinate = Annotated[
    float, msgspec.Meta(ge=-10 * MAX_COORDINATE, le=10 * MAX_COORDINATE)
]


class _FileHeader(msgspec.Struct):
    """The fields that identify the format and its version, decoded before the others."""

    format: str = ""
    version: int = 0


class NodeRecord(StrictRecord, kw_only=True):
    """A node with its CPD, its position and the control points of its incoming arcs."""

    name: str
    label: str = ""
    notes: str = ""
    latent: bool | None = None
    kind: Literal["gaussian", "fixed"] | None = None
    states: tuple[str, ...] = ()
    plate: int | None = None
    parents: tuple[str, ...] = ()
    position: tuple[float, float] | None = None
    bends: dict[str, list[tuple[float, float]]] = {}
    routed: tuple[str, ...] = ()  # the parents whose entry in `bends` is a hint from a layout
    # The position and the hints from before room was made for bars.
    plain_position: _PlainPoint | None = None
    plain_bends: dict[str, list[_PlainPoint]] = {}
    # The position and the hints in the separate layout for bars.
    bars_position: _PlainPoint | None = None
    bars_bends: dict[str, list[_PlainPoint]] = {}
    bars: bool | None = None
    mean: str = ""
    variance: str = ""
    values: tuple[_ParameterValue | None, ...] = ()
    separate: bool | None = None
    table: list[list[float | None]] = []
    severity: tuple[str, ...] = ()
    effects: list[list[float | None]] = []


class PlateRecord(StrictRecord):
    """A plate. `within` is the 1-based number of the enclosing plate."""

    index: Annotated[str, msgspec.Meta(min_length=1, max_length=20)]
    count: Annotated[int, msgspec.Meta(ge=1, le=MAX_NODES)]
    within: int | None = None


class QueryRecord(StrictRecord):
    """A query and its evidence, by node and state names."""

    x: tuple[str, ...] = ()
    y: tuple[str, ...] = ()
    observed: tuple[str, ...] = ()
    intervened: tuple[str, ...] = ()
    values: dict[str, str | float | None] = {}  # JSON null is a missing value.
    likelihoods: dict[str, tuple[float, ...]] = {}
    explaining: bool = False
    kept: dict[str, str | float | None] = {}


class StepRecord(StrictRecord, kw_only=True):
    """A lesson step, which has either a `network` or, in `like`, a reference to a stored one."""

    title: str = ""
    caption: str = ""
    vote: bool = False
    area: tuple[_AreaCoordinate, _AreaCoordinate, _AreaCoordinate, _AreaCoordinate] | None = None
    path: _Index = 0
    subject: str = ""
    copies: tuple[_Index, ...] = ()
    query: QueryRecord = msgspec.field(default_factory=QueryRecord)
    like: _Index | None = None  # The number of the step whose network it shares; 0 is the file's.
    network: NetworkRecord | None = None


class NetworkRecord(StrictRecord, kw_only=True):
    """A network and its diagram."""

    title: str = ""
    notes: str = ""
    bars: bool = False
    stretch: tuple[_ScaleFactor, _ScaleFactor] | None = None  # only read, from version 1
    arranged: LayoutDirection | None = None
    unrolled: bool = False
    plates: list[PlateRecord] = []
    nodes: list[NodeRecord]
    focus: tuple[str, ...] = ()
    annotations: AnnotationsRecord | None = None


class FileRecord(NetworkRecord, kw_only=True):
    """A whole file: the network, the query, the analysis settings and the lesson."""

    format: Literal["bngui"]
    version: int
    query: QueryRecord = msgspec.field(default_factory=QueryRecord)
    pins: list[QueryRecord] = []
    premises: list[QueryRecord] = []
    positive: bool = False
    held: list[NodeRecord] = []
    lesson: Annotated[list[StepRecord], msgspec.Meta(max_length=MAX_LESSON_STEPS)] = []


def decode_file_record(text: str) -> FileRecord:
    """Decode and validate `text`; raise `FileError`, with a line number where one is known."""
    check_json_depth(text)
    try:
        header = msgspec.json.decode(text, type=_FileHeader)
        if header.format != "bngui" or header.version < 1:
            raise FileError('it is JSON, but does not begin with "format": "bngui" and a "version"')
        if header.version > FORMAT_VERSION:
            raise FileError(
                f"it was saved by a newer bngui (format version {header.version}; this one reads "
                f"up to {FORMAT_VERSION}). Update bngui to open it"
            )
        return msgspec.json.decode(text, type=FileRecord)
    except msgspec.ValidationError as error:
        raise FileError(str(error), _find_error_line(text, str(error))) from None
    except msgspec.DecodeError as error:
        message, _, byte_offset = str(error).removesuffix(")").partition(" (byte ")
        preceding_bytes = text.rstrip().encode()[: int(byte_offset) if byte_offset else None]
        raise FileError(message, preceding_bytes.count(b"\n") + 1) from None


def _find_error_line(text: str, message: str) -> int | None:
    """Return the line number of the node that the validation `message` refers to, if any."""
    if not (index_match := re.search(r"`\$\.nodes\[(\d+)\]", message)):
        return None
    fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    raw_node = msgspec.json.decode(fields["nodes"], type=list[msgspec.Raw])[int(index_match[1])]
    return text.count("\n", 0, max(0, text.find(bytes(raw_node).decode()))) + 1


def format_json(value: Any, indent: str) -> str:
    """Return `value` as JSON with a line for each record field and list item."""
    inner_indent = indent + "  "
    if isinstance(value, StrictRecord):
        items = [
            f'\n{inner_indent}"{key}": {format_json(item, inner_indent)}'
            for key, item in _select_serialized_fields(value).items()
        ]
        return f"{{{','.join(items)}\n{indent}}}"
    if not (value and isinstance(value, list)):
        return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    if isinstance(value[0], StrictRecord):
        body = f",\n{inner_indent}".join(format_json(item, inner_indent) for item in value)
    else:  # Rows of numbers are encoded in one call; NaN becomes null.
        rows = msgspec.json.encode(value).decode()[1:-1]
        body = rows.replace(",", ", ").replace("], ", f"],\n{inner_indent}")
    return f"[\n{inner_indent}{body}\n{indent}]"


def _select_serialized_fields(record: StrictRecord) -> dict[str, Any]:
    """Return the fields of `record` that are written, with the file header first."""
    fields = msgspec.structs.asdict(record)
    if isinstance(record, NodeRecord):  # In its nullable fields, False and 0 differ from None.
        return {name: value for name, value in fields.items() if value or value == 0}
    if isinstance(record, FileRecord):
        fields = {"format": record.format, "version": record.version} | fields
    return {
        name: value
        for name, value in fields.items()
        if name == "nodes" or (name == "like" and value == 0) or (value and value != QueryRecord())
    }
