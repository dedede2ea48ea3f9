"""Reading and writing a `.bngui` file: JSON with a line for each field and each CPT row."""

from dataclasses import replace

import msgspec

from bngui.errors import Error, FileError
from bngui.formats.native.lessons import from_step_records, to_step_records
from bngui.formats.native.networks import from_network_record, to_network_record
from bngui.formats.native.queries import from_query_record, to_query_record
from bngui.formats.native.schema import (
    FORMAT_VERSION,
    FileRecord,
    NetworkRecord,
    QueryRecord,
    decode_file_record,
    format_json,
)
from bngui.model.analysis_settings import AnalysisSettings
from bngui.model.query import Statement
from bngui.model.state import DocumentState


def read_network(text: str) -> DocumentState:
    """Parse the text of a `.bngui` file."""
    file_record = decode_file_record(text)
    document_state = from_network_record(file_record)
    try:
        query, *saved_queries = (
            from_query_record(query, document_state.network.ground_network)
            for query in (file_record.query, *file_record.pins)
        )
    except Error as error:
        raise FileError(f"in its query or pins: {error}") from None
    premises = tuple(
        Statement(*map(frozenset, (premise.x, premise.y, premise.observed)))
        for premise in file_record.premises
    )
    reference_network = (
        from_network_record(NetworkRecord(nodes=file_record.held)).network
        if file_record.held
        else None
    )
    # `map_saved_queries` drops the saved queries whose X or Y is empty.
    analysis_settings = AnalysisSettings(
        tuple(saved_queries), premises, file_record.positive, reference_network
    ).map_saved_queries(lambda saved_query: saved_query)
    return replace(
        document_state,
        query=query,
        analysis_settings=analysis_settings,
        lesson=from_step_records(file_record.lesson, document_state),
    )


def write_network(document_state: DocumentState) -> str:
    """Return the text of the `.bngui` file for `document_state`."""
    ground_network = document_state.network.ground_network
    analysis_settings = document_state.analysis_settings
    file_record = FileRecord(
        format="bngui",
        version=FORMAT_VERSION,
        **msgspec.structs.asdict(to_network_record(document_state)),
        query=to_query_record(document_state.query, ground_network),
        pins=[
            to_query_record(saved_query, ground_network)
            for saved_query in analysis_settings.saved_queries
        ],
        premises=[
            QueryRecord(tuple(sorted(x)), tuple(sorted(y)), tuple(sorted(z)))
            for x, y, z in analysis_settings.premises
        ],
        positive=analysis_settings.assumes_positivity,
        held=to_network_record(DocumentState(analysis_settings.reference_distribution)).nodes
        if analysis_settings.reference_distribution
        else [],
        lesson=to_step_records(document_state),
    )
    return format_json(file_record, "") + "\n"
