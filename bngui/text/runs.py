"""Split rich text, which embeds mathematics and node names, into runs for typesetting."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bngui.model.node import Node
from bngui.text.node_labels import classify_label, convert_latex_to_unicode, get_display_text

# As in pandoc, inline mathematics has no space next to its dollar signs, so `$5 or $6` is text.
_MARKUP_PATTERN = re.compile(
    r"\x02([^\x02\x03]*)\x03|\\(\$)|\$\$([^$]+)\$\$" r"|\$(?!\s)((?:[^$\\]|\\.)+)(?<!\s)\$(?!\d)"
)


class TextRun(NamedTuple):
    """A substring with a single typesetting style."""

    text: str
    kind: Literal["latex", "symbol", "words"] = "words"


def wrap_label(text: str) -> str:
    """Delimit `text` so that rich text typesets it as a node label and parses no markup in it."""
    return "\x02" + re.sub(r"(?:[\x02\x03]|[^\S\u00a0])+", " ", text).strip() + "\x03"


def wrap_node_label(node: Node) -> str:
    """Return the display text of `node`, delimited for embedding in rich text."""
    return wrap_label(get_display_text(node))


def to_plain_text(text: str) -> str:
    """Return the single-line, plain-text approximation of the rich text `text`."""
    parts = (
        convert_latex_to_unicode(run.text) if run.kind == "latex" else run.text
        for run in iter_text_runs(text)
    )
    return " ".join("".join(parts).split())


def iter_text_runs(text: str) -> Iterator[TextRun]:
    """Yield the runs of the rich text `text`, in order."""
    start = 0
    for match in _MARKUP_PATTERN.finditer(text):
        name, dollar, displayed, inline = match.groups()
        yield TextRun(text[start : match.start()])
        if name is not None:
            yield TextRun(name, classify_label(name))
        elif dollar:
            yield TextRun(dollar)
        else:
            yield TextRun(f"${inline or displayed.strip()}$", "latex")
        start = match.end()
    yield TextRun(text[start:])
