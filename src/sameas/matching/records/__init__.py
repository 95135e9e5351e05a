"""Scoring pairs of rows on all their columns."""

from sameas.matching.records.roles import Kind, Role
from sameas.matching.records.table import Table, find_tables

__all__ = ["Kind", "Role", "Table", "find_tables"]
