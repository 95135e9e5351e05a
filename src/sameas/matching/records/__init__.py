"""Scoring pairs of rows on all their columns."""

from sameas.matching.records.kinds import Kind, are_lists, read
from sameas.matching.records.roles import Role
from sameas.matching.records.table import RecordTable, find_tables

__all__ = ["Kind", "RecordTable", "Role", "are_lists", "find_tables", "read"]
