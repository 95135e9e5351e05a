"""Matching across sources: rows with those of other tables, and with names in documents."""
