"""A cache key for large immutable values."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class IdentityKey:
    """A cache key that compares `value` by identity, in constant time whatever its size."""

    value: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IdentityKey) and other.value is self.value
