"""A minimal XML element tree with line numbers, parsed with Expat."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from bngui.errors import FileError, LimitError
from bngui.formats.syntax.scanner import MAX_NESTING_DEPTH
from bngui.formats.syntax.unconsumed import UnconsumedItem

_FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NAMESPACE_ATTRIBUTES = ("xmlns", "xsi:")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"})


@dataclass(slots=True)
class XmlElement:
    """An element whose tag and attribute names are in lower case, without a namespace.

    `select_children`, `get_child_text`, `text` and `pop_attribute` consume what they return, and
    `iter_unconsumed` yields the rest.
    """

    tag: str
    attributes: dict[str, str]
    line_number: int
    children: list[XmlElement] = field(default_factory=list)
    text_fragments: list[str] = field(default_factory=list)
    is_consumed: bool = False
    is_text_consumed: bool = False

    @property
    def text(self) -> str:
        self.is_text_consumed = True
        return "".join(self.text_fragments).strip()

    def select_children(self, *tags: str) -> list[XmlElement]:
        """Return the children with one of `tags`, and mark them as consumed."""
        children = [child for child in self.children if child.tag in tags]
        for child in children:
            child.is_consumed = True
        return children

    def get_child_text(self, tag: str) -> str:
        """Return the text of the first child named `tag`. Later ones stay unconsumed."""
        for child in self.children:
            if child.tag == tag:
                child.is_consumed = True
                return child.text
        return ""

    def pop_attribute(self, name: str) -> str:
        """Remove the attribute `name` and return its value, or "" if it is absent."""
        return self.attributes.pop(name, "")

    def iter_unconsumed(self) -> Iterator[UnconsumedItem]:
        """Yield the unconsumed attributes, text and outermost elements of this subtree."""
        for name, value in self.attributes.items():
            if not name.startswith(_NAMESPACE_ATTRIBUTES):
                yield UnconsumedItem(self.tag, name, value)
        if not self.is_text_consumed and (text := "".join(self.text_fragments).strip()):
            yield UnconsumedItem(self.tag, f"the text inside <{self.tag}>", text)
        for child in self.children:
            if child.is_consumed:
                yield from child.iter_unconsumed()
            else:
                yield UnconsumedItem(self.tag, f"<{child.tag}>", None)

    def iter_descendants(self) -> Iterator[XmlElement]:
        """Yield all descendants in document order."""
        for child in self.children:
            yield child
            yield from child.iter_descendants()


def parse_xml(text: str) -> XmlElement:
    """Parse `text`, which must start at the root element, so that no DTD can declare an entity."""
    parser = expat.ParserCreate("utf-8")
    stack = [XmlElement("", {}, 1)]

    def on_start_element(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_NESTING_DEPTH:
            raise LimitError(f"its elements are nested beyond the limit of {MAX_NESTING_DEPTH}")
        normalized_attributes = {key.lower(): value.strip() for key, value in attributes.items()}
        element = XmlElement(
            tag.rpartition(":")[2].lower(), normalized_attributes, parser.CurrentLineNumber
        )
        stack[-1].children.append(element)
        stack.append(element)

    parser.buffer_text = True
    parser.StartElementHandler = on_start_element
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda data: stack[-1].text_fragments.append(data)
    parser.CommentHandler = lambda _: stack[-1].text_fragments.append(" ")
    try:
        parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise FileError(
            f"the XML is not well-formed: {expat.ErrorString(error.code)}", error.lineno
        ) from None
    return stack[0].children[0]


def escape_xml(text: str) -> str:
    """Escape `text` for content or an attribute; characters that XML forbids become U+FFFD."""
    return _FORBIDDEN_CHARACTER.sub("\ufffd", text).translate(_ENTITIES)
