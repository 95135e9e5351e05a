"""The output folder of Microsoft GraphRAG 2 or 3."""
