"""The two spaces of node ids, which the type checker keeps apart.

Edits and the selection name nodes of the template network, and evidence names nodes of the ground
network. `get_template_id` and `get_instance_ids` convert between the two. A plain `int` is an id in
either space, as in the graph algorithms, which run on any network.
"""

from typing import NewType, TypeVar

TemplateId = NewType("TemplateId", int)
GroundId = NewType("GroundId", int)
IdT_co = TypeVar("IdT_co", bound=int, default=int, covariant=True)
