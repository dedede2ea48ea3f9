"""Classification of node labels, and their plain text."""

import pytest

from bngui.model.node import Node
from bngui.text.node_labels import classify_label, format_plain_label


@pytest.mark.parametrize(
    ("text", "expected_kind", "expected_text"),
    [
        ("a", "symbol", "a"),
        (r"\mu", "latex", "μ"),
        ("x_n", "latex", "xₙ"),
        (r"\hat{t}", "latex", "t\u0302"),
        (r"\bar{t}", "latex", "name"),
        ("R_APB_FORCE", "words", "R_APB_FORCE"),
        ("a_b & 50% <b>", "words", "a_b & 50% <b>"),
    ],
)
def test_label_has_expected_kind_and_plain_text(text, expected_kind, expected_text):
    assert (classify_label(text), format_plain_label(Node(0, "name", label=text))) == (
        expected_kind,
        expected_text,
    )
