"""The record of one thing that a file format cannot hold."""

from collections.abc import Iterable
from typing import NamedTuple

from bngui.formatting import format_list
from bngui.model.node import Node


class ConversionLoss(NamedTuple):
    """One difference between a document state and the file that is written for it."""

    message: str
    needs_confirmation: bool = False  # Parameters or data would be dropped or invented.
    is_missing_cpts: bool = False  # Other tools reject the file; see `with_uniform_cpts`.
    # The file lacks user-authored content, so the document stays modified after saving.
    omits_user_content: bool = False


def create_omission(message: str, needs_confirmation: bool = False) -> ConversionLoss:
    """Return a loss of content that the user created."""
    return ConversionLoss(message, needs_confirmation, omits_user_content=True)


def format_node_names(nodes: Iterable[Node]) -> str:
    """Return the first few names of `nodes`, for the message of a loss."""
    return format_list((node.name for node in nodes), 3)
