"""Differences between two versions of a mapping."""

from collections.abc import Mapping
from itertools import chain, compress, repeat
from operator import ne

_MISSING = object()


def list_changed_keys[K, V](old: Mapping[K, V], new: Mapping[K, V]) -> list[K]:
    """Return the keys of `new` that `old` lacks or maps to another value.

    Items that are equal at the same index are skipped at C speed, so an edited copy costs little.
    """
    if new is old:
        return []
    is_different = map(ne, new.items(), chain(old.items(), repeat(None)), strict=False)
    return [
        key
        for key, value in compress(new.items(), is_different)
        if (old_value := old.get(key, _MISSING)) is not value and old_value != value
    ]


def apply_changes[K, V](items: Mapping[K, V], changes: Mapping[K, V | None]) -> Mapping[K, V]:
    """Return `items` updated with `changes`, in which None is a removal."""
    if not changes:
        return items
    new_items = dict(items)
    for key, value in changes.items():
        if value is None:
            new_items.pop(key, None)
        else:
            new_items[key] = value
    return new_items
