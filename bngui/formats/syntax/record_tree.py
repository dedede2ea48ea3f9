"""A tree of key-value records from which a reader removes what it consumes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bngui.errors import FileError
from bngui.formats.syntax.scanner import parse_point
from bngui.formatting import quote_text
from bngui.model.diagram import Point


@dataclass(slots=True)
class KeyValueRecord:
    """A node of the tree. `key` is in lower case, and several children may have the same key."""

    key: str
    line_number: int
    value: str = ""
    children: list[KeyValueRecord] = field(default_factory=list)

    def get_child(self, key: str) -> KeyValueRecord:
        """Return the first child with `key`, or an empty record."""
        return next(
            (child for child in self.children if child.key == key),
            KeyValueRecord(key, self.line_number),
        )

    def pop_children(self, key: str) -> list[KeyValueRecord]:
        """Remove and return the children with `key`."""
        matches = [child for child in self.children if child.key == key]
        if matches:
            self.children = [child for child in self.children if child.key != key]
        return matches

    def pop_value(self, key: str) -> str:
        """Remove `key` and return its value, or "". Raise `FileError` if it has several values."""
        matches = self.pop_children(key)
        if len({child.value for child in matches}) > 1:
            raise FileError(f"{quote_text(key)} has conflicting values", matches[-1].line_number)
        return matches[0].value if matches else ""

    def pop_point(self, *keys: str) -> Point | None:
        """Remove and return the coordinates under `keys`, provided that they are two numbers."""
        values = (child.value for key in keys for child in self.children if child.key == key)
        if (position := parse_point(" ".join(values))) is not None:
            self.children = [child for child in self.children if child.key not in keys]
        return position

    def iter_unread_keys(self) -> Iterator[str]:
        """Yield the key of each remaining descendant that has a value."""
        for child in self.children:
            if child.value:
                yield child.key
            yield from child.iter_unread_keys()
