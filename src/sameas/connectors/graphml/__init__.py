"""Any GraphML file."""

from sameas.connectors.graphml.graph import GraphML

__all__ = ["GraphML"]
