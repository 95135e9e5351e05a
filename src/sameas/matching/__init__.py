"""Deciding which names are one thing. Pure: no I/O."""
