"""The immutable data model: network, diagram, query and lesson."""
