"""The base class of the records in a `.bngui` file."""

import msgspec


class StrictRecord(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """An unknown field is rejected, because saving would drop it."""
