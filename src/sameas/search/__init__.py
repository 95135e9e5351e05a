"""Ranking passages for a query. Pure: vectors and a reranker's scores come in as data."""
